#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/random.hpp>
#include <map>
#include <string>
#include <vector>

namespace hyperlz {

struct fold {
  std::vector<std::size_t> training;
  std::vector<std::size_t> test;
};

struct fold_options {
  std::size_t folds = 10;
  std::uint64_t seed = 0;
  bool shuffle_windows = false;  ///< Neighboring windows then train and test each other, which flatters a score
};

/// Folds with each class in proportion. Windows go in contiguous stretches, and a window that overlaps a test
/// window is kept out of that fold's training. Other items are shuffled.
inline std::vector<fold> make_folds(const dataset& items, const fold_options& options = {}) {
  if (options.folds < 2 || options.folds > items.size()) {
    throw input_error{"cannot make " + std::to_string(options.folds) + " folds of " + std::to_string(items.size()) +
                      " items"};
  }
  const class_index classes{items.labels};
  std::vector<std::vector<std::size_t>> members(classes.size());
  for (std::size_t item = 0; item < items.size(); ++item) members[classes.of_item[item]].push_back(item);
  detail::random_stream random{options.seed};
  std::vector<std::size_t> fold_of(items.size());
  std::size_t dealt = 0;
  for (std::vector<std::size_t>& group : members) {
    if (items.windows.empty() || options.shuffle_windows) random.shuffle(group);
    // Dealing in turn, across classes too, keeps the folds even. Sorting makes each fold's share contiguous.
    std::vector<std::size_t> turns(group.size());
    for (std::size_t& turn : turns) turn = dealt++ % options.folds;
    std::ranges::sort(turns);
    for (std::size_t at = 0; at < group.size(); ++at) fold_of[group[at]] = turns[at];
  }

  std::vector<fold> folds(options.folds);
  for (std::size_t number = 0; number < folds.size(); ++number) {
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> begin_by_end;
    for (std::size_t item = 0; item < items.windows.size(); ++item) {
      if (fold_of[item] == number)
        begin_by_end.try_emplace({items.windows[item].recording, items.windows[item].end}, items.windows[item].begin);
    }
    const auto overlaps_test = [&](const window_place& window) {
      const auto next = begin_by_end.upper_bound({window.recording, window.begin});
      return next != begin_by_end.end() && next->first.first == window.recording && next->second < window.end;
    };
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (fold_of[item] == number) {
        folds[number].test.push_back(item);
      } else if (items.windows.empty() || !overlaps_test(items.windows[item])) {
        folds[number].training.push_back(item);
      }
    }
  }
  return folds;
}

}  // namespace hyperlz
