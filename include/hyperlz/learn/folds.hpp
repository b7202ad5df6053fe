#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/random.hpp>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

struct fold {
  std::vector<std::size_t> training;
  std::vector<std::size_t> test;
};

struct fold_options {
  std::size_t folds = 0;  ///< 0 is ten, or as many as a class has items or recordings to hold out
  std::uint64_t seed = 0;
  bool shuffle_windows = false;  ///< A recording's windows then train and test each other, which flatters a score
};

namespace detail {

/// Items that go into one fold together, and those that go one by one.
struct fold_units {
  std::vector<std::vector<std::size_t>> whole;
  std::vector<std::vector<std::size_t>> loose;  ///< By class
  std::size_t most_in_class = 0;
  std::size_t split_classes = 0;  ///< Those that have only one recording or group

  /// Each class is held out by the coarsest unit of which it has several.
  fold_units(const dataset& items, const class_index& classes, bool shuffles) : loose(classes.size()) {
    for (std::size_t item = 0; item < items.size(); ++item) loose[classes.of_item[item]].push_back(item);
    if (!items.groups.empty()) {
      const class_index groups{items.groups};
      take(true, [&](std::size_t item) { return groups.of_item[item]; });
    }
    if (!shuffles && std::set(items.origins.begin(), items.origins.end()).size() < items.origins.size())
      take(false, [&](std::size_t item) { return items.origins[item]; });
    if (!shuffles && !items.windows.empty())
      take(false, [&](std::size_t item) { return items.windows[item].recording; });
    for (const std::vector<std::size_t>& members : loose) split_classes += members.empty() ? 0U : 1U;
  }

 private:
  template <class UnitOf>
  void take(bool takes_all, const UnitOf& unit_of) {
    std::map<std::uint64_t, std::vector<std::size_t>> units;
    for (std::vector<std::size_t>& members : loose) {
      std::set<std::uint64_t> own;
      for (const std::size_t item : members) own.insert(unit_of(item));
      if (own.size() < 2 && !takes_all) continue;
      split_classes += own.size() == 1 ? 1U : 0U;
      most_in_class = std::max(most_in_class, own.size());
      for (const std::size_t item : std::exchange(members, {})) units[unit_of(item)].push_back(item);
    }
    for (auto& [unit, members] : units) whole.push_back(std::move(members));
  }
};

/// Largest first, each unit goes to the fold that has least of its classes.
inline void place_whole_units(std::vector<std::vector<std::size_t>> units, const class_index& classes,
                              std::size_t folds, random_stream& random, std::span<std::size_t> fold_of) {
  random.shuffle(units);
  std::ranges::stable_sort(units, std::greater{}, &std::vector<std::size_t>::size);
  std::vector<double> class_sizes(classes.size());
  for (const std::uint32_t group : classes.of_item) ++class_sizes[group];
  matrix<double> shares{units.empty() ? 0 : folds, classes.size()};
  std::vector<std::size_t> sizes(folds);
  for (const std::vector<std::size_t>& unit : units) {
    std::map<std::uint32_t, double> own;
    for (const std::size_t item : unit) own[classes.of_item[item]] += 1 / class_sizes[classes.of_item[item]];
    const auto crowding = [&](std::size_t number) {
      double overlap = 0;
      for (const auto& [group, share] : own) overlap += share * shares(number, group);
      return std::pair{overlap, sizes[number]};
    };
    std::size_t best = 0;
    for (std::size_t number = 1; number < folds; ++number) best = crowding(number) < crowding(best) ? number : best;
    for (const auto& [group, share] : own) shares(best, group) += share;
    for (const std::size_t item : unit) fold_of[item] = best;
    sizes[best] += unit.size();
  }
}

/// A window that overlaps a test window is kept out of training.
inline fold fold_at(const dataset& items, std::span<const std::size_t> fold_of, std::size_t number) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> begin_by_end;
  for (std::size_t item = 0; item < items.windows.size(); ++item) {
    if (fold_of[item] == number)
      begin_by_end.try_emplace({items.windows[item].recording, items.windows[item].end}, items.windows[item].begin);
  }
  const auto overlaps_test = [&](const window_place& window) {
    const auto next = begin_by_end.upper_bound({window.recording, window.begin});
    return next != begin_by_end.end() && next->first.first == window.recording && next->second < window.end;
  };
  fold split;
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (fold_of[item] == number) {
      split.test.push_back(item);
    } else if (items.windows.empty() || !overlaps_test(items.windows[item])) {
      split.training.push_back(item);
    }
  }
  return split;
}

}  // namespace detail

/// Folds with each class in proportion. They hold out whole groups if the items have any, and else whole subjects,
/// files or recordings where a class has several. A lone recording's windows go in contiguous stretches, and other
/// items are shuffled. There are fewer folds than asked for if there are fewer recordings.
inline std::vector<fold> make_folds(const dataset& items, const fold_options& options = {}) {
  const class_index classes{items.labels};
  detail::fold_units units{items, classes, options.shuffle_windows};
  std::size_t most = units.whole.size();
  for (const std::vector<std::size_t>& members : units.loose) most += members.size();
  // Each fold then tests every class, so that training keeps their proportions.
  const std::size_t even = most == units.whole.size() ? std::max<std::size_t>(2, units.most_in_class) : most;
  const bool is_cut = options.folds == 0 || (options.folds > most && options.folds <= items.size());
  const std::size_t count = is_cut ? std::min(options.folds == 0 ? 10 : options.folds, even) : options.folds;
  if (count < 2 || count > most) {
    throw input_error{"cannot make " + std::to_string(std::max<std::size_t>(count, options.folds == 0 ? 2 : 0)) +
                      " folds of " + std::to_string(most) + (most == items.size() ? " item" : " group") +
                      (most == 1 ? "" : "s")};
  }
  detail::random_stream random{options.seed};
  std::vector<std::size_t> fold_of(items.size());
  std::size_t dealt = units.whole.size();
  detail::place_whole_units(std::move(units.whole), classes, count, random, fold_of);
  for (std::vector<std::size_t>& members : units.loose) {
    if (items.windows.empty() || options.shuffle_windows) random.shuffle(members);
    // Dealing in turn, across classes too, keeps the folds even. Sorting makes each fold's share contiguous.
    std::vector<std::size_t> turns(members.size());
    for (std::size_t& turn : turns) turn = dealt++ % count;
    std::ranges::sort(turns);
    for (std::size_t at = 0; at < members.size(); ++at) fold_of[members[at]] = turns[at];
  }
  std::vector<fold> folds;
  for (std::size_t number = 0; number < count; ++number) folds.push_back(detail::fold_at(items, fold_of, number));
  return folds;
}

/// What `make_folds` holds out, such as "whole recordings, 8 in all".
inline std::string describe_folds(const dataset& items, const fold_options& options = {}) {
  const detail::fold_units units{items, class_index{items.labels}, options.shuffle_windows};
  const std::string all = ", " + std::to_string(units.whole.size()) + " in all";
  const std::string lone = std::to_string(units.split_classes) + " of the classes";
  if (!items.groups.empty())
    return "whole groups" + all +
           (units.split_classes == 0 ? "" : "; " + lone + " cannot be predicted from other groups");
  const bool is_stretched = !items.windows.empty() && !options.shuffle_windows;
  if (units.whole.empty()) {
    return is_stretched ? "contiguous stretches, since each class is one recording" : "items picked at random";
  }
  return "whole subjects, files or recordings" + all +
         (units.split_classes == 0 ? "" : ", and parts of the only one for " + lone);
}

}  // namespace hyperlz
