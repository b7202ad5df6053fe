#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <hyperlz/lz/complexity.hpp>
#include <hyperlz/lz/detail/near/lone_pairs.hpp>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/nearness.hpp>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

// With a = c(XY) − c(X) and b = c(YX) − c(Y), `lzd_symmetric` is (a + b + |c(X) − c(Y)|) / (2 max(c(X), c(Y))). So in a
// pair within t, the complexities are alike, and the lesser of a and b is at most t × c(Y). Call that order the pair's
// cheaper one. Each item takes one turn as Y, by a filter or by tiles, and reports the pairs whose cheaper order it
// ends.
namespace hyperlz::detail {

/// Finds the near pairs among distinct items, and each item's distance from its own copies.
class near_search {
  using tuning = near_tuning;
  using items = std::vector<std::uint32_t>;

 public:
  /// `take(pair, is_ordered)` gets each once. An ordered one is of a row and a column.
  using taker = std::function<void(const near_pair&, bool)>;

  near_search(const matrix_backend& backend, const distinct_items& all, const nearness& near,
              const run_options& options, taker take)
      : backend_{&backend},
        all_{&all},
        near_{&near},
        take_{std::move(take)},
        symbols_{symbols_of(every_item())},
        memory_{backend.peers().least(memory_budget(options.memory, 256 * static_cast<double>(symbols_)))},
        has_limit_{options.memory != 0},
        meter_{options.on_progress, 4 * symbols_} {}

  void run() {
    if (!near_->has_bound()) return measure_all_pairs();
    count_phrases_alone();
    items left = every_item();
    std::ranges::stable_sort(left, {}, [this](std::uint32_t item) { return phrases_[item]; });
    by_phrases_ = left;
    items unfiltered;
    for (const std::size_t length : tuning::window_lengths) filter_by(length, left, unfiltered);
    left.insert(left.end(), unfiltered.begin(), unfiltered.end());
    measure_candidates();
    measure_by_tiles(std::move(left));
    meter_.finish();
  }

  void measure_copies() {
    std::vector<lone_pair> pairs;
    for (const std::uint32_t item : every_item()) {
      if (all_->copies_of(item).size() > 1 && all_->may_pair(item, item)) pairs.push_back({item, item});
    }
    count_lone_pairs(host(), *all_, pairs, memory_ / 2, meter_);
    for (const lone_pair& pair : pairs) take_({pair.earlier, pair.later, near_->distance(pair.counts)}, true);
  }

 private:
  [[nodiscard]] const executor_ref& host() const { return backend_->host; }
  [[nodiscard]] const communicator& peers() const { return backend_->peers(); }

  [[nodiscard]] items every_item() const {
    items every(all_->size());
    std::iota(every.begin(), every.end(), 0);
    return every;
  }

  /// An item counts for one more, so that an empty one is work too.
  [[nodiscard]] std::size_t symbols_of(std::span<const std::uint32_t> some) const {
    std::size_t total = some.size();
    for (const std::uint32_t item : some) total += all_->length(item);
    return total;
  }

  void count_phrases_alone() {
    phrases_.resize(all_->size());
    const item_range mine = peers().my_share(phrases_.size());
    each_of(host(), mine.size(), [&, this](std::size_t at, std::size_t /*lane*/) {
      phrases_[mine.begin + at] = count_phrases({all_->list.items[mine.begin + at], &all_->list.packer});
      meter_.advance(symbols_ / mine.size());
    });
    peers().exchange(phrases_.data(), [this](std::size_t rank) { return peers().first_of(phrases_.size(), rank); });
  }

  /// The margin is for the rounding of the distance.
  [[nodiscard]] bool are_alike(count_t one, count_t other) const {
    return std::min(one, other) + 1e-6 >= (1 - 2 * near_->within) * std::max(one, other);
  }

  /// The items that are like any of `some`, which are in order of complexity.
  [[nodiscard]] std::span<const std::uint32_t> items_like(std::span<const std::uint32_t> some) const {
    const count_t least = phrases_[some.front()];
    const count_t most = phrases_[some.back()];
    return {std::ranges::partition_point(
                by_phrases_,
                [&, this](std::uint32_t item) { return phrases_[item] < least && !are_alike(phrases_[item], least); }),
            std::ranges::partition_point(by_phrases_, [&, this](std::uint32_t item) {
              return phrases_[item] <= most || are_alike(phrases_[item], most);
            })};
  }

  /// The most of Y's novel windows that a near X may lack.
  [[nodiscard]] std::size_t may_miss(std::uint32_t y, std::size_t length) const {
    return static_cast<std::size_t>(near_->within * phrases_[y] + 1e-6) + length;
  }

  /// Takes from `left` the items that have enough windows of this length. Those that a filter would not help go to
  /// `unfiltered`.
  void filter_by(std::size_t length, items& left, items& unfiltered) {
    items hopeful;
    for (const std::uint32_t item : left) {
      if (all_->length(item) / length >= tuning::windows_for(may_miss(item, length))) hopeful.push_back(item);
    }
    const bool is_last = length == tuning::window_lengths.back();
    if (hopeful.size() < tuning::least_items ||
        (!is_last &&
         static_cast<double>(symbols_of(hopeful)) < tuning::least_share * static_cast<double>(symbols_of(left))))
      return;
    const window_hasher hasher{length, all_->list.packer.symbol_bytes};
    const window_counts counts{host(), *all_, items_like(hopeful), hasher, memory_ / 8};
    std::vector<bool> is_taken(all_->size());
    const std::size_t most_windows = std::min<std::size_t>(memory_ / 4 / window_filter::bytes_a_window, 1U << 30);
    for (std::span<const std::uint32_t> rest = hopeful; !rest.empty();) {
      std::size_t count = 0;
      for (std::size_t windows = 0; count < rest.size() && windows <= most_windows; ++count)
        windows += may_miss(rest[count], length) * 5 / 4 + 16;
      window_filter filter = make_filter(rest.first(count), hasher, counts);
      rest = rest.subspan(count);
      for (const std::uint32_t item : filter.items()) is_taken[item] = true;
      if (filter.items().empty()) continue;
      if (peers().any(!pays(filter, hasher))) {
        unfiltered.insert(unfiltered.end(), filter.items().begin(), filter.items().end());
      } else {
        pass_over(filter, hasher);
      }
    }
    std::erase_if(left, [&](std::uint32_t item) { return is_taken[item]; });
  }

  [[nodiscard]] window_filter make_filter(std::span<const std::uint32_t> some, const window_hasher& hasher,
                                          const window_counts& counts) {
    std::vector<std::vector<std::uint64_t>> windows(some.size());
    std::vector<std::array<std::vector<std::uint64_t>, 2>> scratch(host().lanes());
    each_of(host(), some.size(), [&, this](std::size_t at, std::size_t lane) {
      auto& [seen, novel] = scratch[lane];
      const std::size_t missed = may_miss(some[at], hasher.length);
      hasher.choose_novel(all_->list.items[some[at]], seen, novel);
      if (novel.size() < missed + tuning::least_spare) return;
      counts.keep_rarest(novel, missed + tuning::least_spare, missed + tuning::spare_for(missed));
      windows[at] = novel;
      if (at % 256 == 0) meter_.advance(0);
    });
    items taken;
    std::vector<std::uint32_t> needed;
    for (std::size_t at = 0; at < some.size(); ++at) {
      if (windows[at].empty()) continue;
      taken.push_back(some[at]);
      needed.push_back(static_cast<std::uint32_t>(windows[at].size() - may_miss(some[at], hasher.length)));
    }
    std::erase_if(windows, [](const auto& own) { return own.empty(); });
    return {host(), std::move(taken), std::move(windows), std::move(needed)};
  }

  /// Calls `visit(y)` for each Y of the filter that `x` may be near. Returns the filter's work.
  template <std::invocable<std::uint32_t> Visit>
  std::size_t each_candidate(window_filter& filter, const window_hasher& hasher, std::uint32_t x, std::size_t lane,
                             const Visit& visit) const {
    return filter.each_match(all_->list.items[x], hasher, lane, [&, this](std::uint32_t y, std::size_t spare) {
      // The more their complexities differ, the less of the distance is left for missed windows.
      const auto [least, most] = std::minmax(phrases_[x], phrases_[y]);
      const double allowed = near_->within * most - (most - least) / 2.0 + 1e-6;
      const double missed = static_cast<double>(may_miss(y, 0)) - static_cast<double>(spare);
      if (x != y && all_->may_pair(x, y) && std::max(missed, 0.0) <= allowed) visit(y);
    });
  }

  /// Whether a few items pass the filter, and are measured with what it leaves, sooner than tiles would take.
  [[nodiscard]] bool pays(window_filter& filter, const window_hasher& hasher) const {
    const std::span<const std::uint32_t> others = items_like(filter.items());
    std::vector<double> gains(std::min(tuning::probes, others.size()));
    host().run(gains.size(), [&, this](std::size_t probe, std::size_t lane) {
      const std::uint32_t x = others[(2 * probe + 1) * others.size() / (2 * gains.size())];
      auto pairs = static_cast<double>(std::ranges::count_if(
          filter.items(), [&, this](std::uint32_t y) { return are_alike(phrases_[x], phrases_[y]); }));
      const std::size_t work =
          each_candidate(filter, hasher, x, lane, [&](std::uint32_t /*y*/) { pairs -= tuning::lone_pair_cost; });
      gains[probe] = pairs * static_cast<double>(all_->length(x)) - static_cast<double>(work);
    });
    return std::accumulate(gains.begin(), gains.end(), 0.0) > 0;
  }

  void pass_over(window_filter& filter, const window_hasher& hasher) {
    const std::span<const std::uint32_t> others = items_like(filter.items());
    const std::size_t most_held = std::min(tuning::most_held_pairs, memory_ / 8 / sizeof(lone_pair));
    const std::size_t work = 3 * symbols_of(filter.items());
    std::vector<std::vector<lone_pair>> found(host().lanes());
    // A slab grows for as long as its candidates are few.
    for (std::size_t done = 0, slab = 16; done < others.size();) {
      const std::span<const std::uint32_t> some = others.subspan(done, std::min(slab, others.size() - done));
      const item_range mine = peers().my_share(some.size());
      each_of(host(), mine.size(), [&, this](std::size_t at, std::size_t lane) {
        const std::uint32_t x = some[mine.begin + at];
        each_candidate(filter, hasher, x, lane,
                       [&](std::uint32_t y) { found[lane].push_back({std::min(x, y), std::max(x, y), x < y, y < x}); });
      });
      const std::size_t before = candidates_.size();
      for (std::vector<lone_pair>& own : found) {
        candidates_.insert(candidates_.end(), own.begin(), own.end());
        own.clear();
      }
      slab = peers().any(candidates_.size() - before > most_held / 4) ? slab / 2 + 1
                                                                      : std::min(2 * slab, others.size() / 32 + 16);
      if (peers().any(candidates_.size() > most_held)) measure_candidates();
      meter_.advance(work / others.size() * some.size());
      done += some.size();
    }
  }

  void measure_candidates() {
    merge_orders(candidates_);
    count_lone_pairs(host(), *all_, candidates_, memory_ / 2, meter_);
    std::vector<near_pair> own;
    for (const auto& [earlier, later, earlier_first, later_first, counts] : candidates_) {
      const double distance = lzd_symmetric{}(counts);
      if (distance <= near_->within && (counts.xy - counts.x <= counts.yx - counts.y ? earlier_first : later_first))
        own.push_back({earlier, later, distance});
    }
    candidates_.clear();
    std::vector<std::size_t> starts(peers().size() + 1);
    starts[peers().rank() + 1] = own.size();
    peers().add_up(std::span{starts});
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<near_pair> every(starts.back());
    std::ranges::copy(own, every.data() + starts[peers().rank()]);
    if (!every.empty()) peers().exchange(every.data(), [&](std::size_t rank) { return starts[rank]; });
    for (const near_pair& pair : every) take_(pair, false);
  }

  /// Calls `visit(row, column, value)` where the value's size is within the distance. There are no columns for a
  /// square.
  template <std::invocable<std::uint32_t, std::uint32_t, double> Visit>
  void each_within(std::span<const std::uint32_t> rows, const items* columns, const any_distance& formula,
                   std::size_t work, const Visit& visit) {
    const item_list others = all_->some(columns != nullptr ? *columns : items{});
    const std::span<const std::uint32_t> across = columns != nullptr ? std::span{*columns} : rows;
    const auto take = [&, this](const tile& block, matrix_view<const double> values) {
      for (std::size_t row = 0; row < values.rows(); ++row) {
        for (std::size_t column = 0; column < values.columns(); ++column) {
          const double value = values(row, column);
          if ((near_->has_bound() ? std::abs(value) : value) <= near_->within)
            visit(rows[block.rows.begin + row], across[block.columns.begin + column], value);
        }
      }
    };
    std::size_t reported = 0;
    const auto report = [&, this](progress state) {
      const auto done = static_cast<std::size_t>(state.fraction() * static_cast<double>(work));
      meter_.advance(done - std::exchange(reported, done));
      return true;
    };
    run_to_host(*backend_, all_->some(rows), columns != nullptr ? &others : nullptr, block_sink<double>{.take = take},
                formula, {report, has_limit_ ? memory_ : 0});
  }

  /// Each of `left` meets all items of a like complexity.
  void measure_by_tiles(items left) {
    // Only the cheaper order has a distance. It is negated if the orders tie.
    const any_distance if_cheaper = [](const pair_complexity& c) {
      const double more = (c.xy - c.x) - (c.yx - c.y);
      return more > 0 ? HUGE_VAL : std::copysign(lzd_symmetric{}(c), more == 0 ? -1.0 : 1.0);
    };
    const auto report = [this](std::uint32_t x, std::uint32_t y, double value) {
      if (x != y && all_->may_pair(x, y) && (x < y || !std::signbit(value))) take_({x, y, std::abs(value)}, false);
    };
    std::ranges::stable_sort(left, {},
                             [this](std::uint32_t item) { return std::pair{all_->sides[item], phrases_[item]}; });
    if (left.empty()) return;
    // A square takes each pair once, and so is quicker if no filter helped and most items are alike.
    if (all_->is_square && left.size() == all_->size() &&
        2 * items_like(std::span{left}.subspan(left.size() / 2, 1)).size() > left.size())
      return each_within(left, nullptr, if_cheaper, 3 * symbols_, report);
    for (auto first = left.begin(); first != left.end();) {
      const auto last = std::find_if(first, left.end(), [&, this](std::uint32_t item) {
        return all_->sides[item] != all_->sides[*first] || phrases_[item] > tuning::band * phrases_[*first] + 8;
      });
      const items band{first, last};
      items others;
      std::ranges::copy_if(items_like(band), std::back_inserter(others),
                           [&, this](std::uint32_t x) { return all_->may_pair(x, *first); });
      if (!others.empty()) each_within(others, &band, if_cheaper, 3 * symbols_of(band), report);
      first = last;
    }
  }

  void measure_all_pairs() {
    if (all_->is_square) {
      const any_distance lesser_order = [this](const pair_complexity& c) {
        return std::min(near_->distance(c), near_->distance(c.mirrored()));
      };
      const bool needs_one_order = is_symmetric(near_->distance.name().value_or(distance_name::lzd));
      each_within(every_item(), nullptr, needs_one_order ? near_->distance : lesser_order, 4 * symbols_,
                  [this](std::uint32_t x, std::uint32_t y, double value) {
                    if (x < y) take_({x, y, value}, false);
                  });
      return meter_.finish();
    }
    items rows = every_item();
    items columns = rows;
    std::erase_if(rows, [this](std::uint32_t item) { return all_->sides[item] == distinct_items::in_columns; });
    std::erase_if(columns, [this](std::uint32_t item) { return all_->sides[item] == distinct_items::in_rows; });
    each_within(rows, &columns, near_->distance, 4 * symbols_, [this](std::uint32_t x, std::uint32_t y, double value) {
      if (x != y) take_({x, y, value}, true);
    });
    meter_.finish();
  }

  const matrix_backend* backend_;
  const distinct_items* all_;
  const nearness* near_;
  taker take_;
  std::size_t symbols_;
  std::size_t memory_;
  bool has_limit_;
  progress_meter meter_;
  std::vector<count_t> phrases_;
  items by_phrases_;
  std::vector<lone_pair> candidates_;
};

}  // namespace hyperlz::detail
