#pragma once

#include <algorithm>
#include <cstdint>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/lz/detail/near/window_filter.hpp>
#include <hyperlz/lz/detail/suffix/host_suffix_index.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/suffix_array.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Two distinct items, and which of their orders a filter let through.
struct lone_pair {
  std::uint32_t earlier = 0;
  std::uint32_t later = 0;
  bool earlier_first = false;
  bool later_first = false;
  pair_complexity counts{};  ///< With the earlier one as X
};

/// Leaves each pair once, with both of its orders.
inline void merge_orders(std::vector<lone_pair>& pairs) {
  const auto items_of = [](const lone_pair& pair) { return std::pair{pair.earlier, pair.later}; };
  std::ranges::sort(pairs, {}, items_of);
  std::size_t kept = 0;
  for (const lone_pair pair : pairs) {
    if (kept == 0 || items_of(pairs[kept - 1]) != items_of(pair)) pairs[kept++] = pair;
    pairs[kept - 1].earlier_first |= pair.earlier_first;
    pairs[kept - 1].later_first |= pair.later_first;
  }
  pairs.resize(kept);
}

/// Numbers runs of about `most_symbols`, in an order that keeps items together if pairs connect them. So most are
/// indexed once.
inline std::vector<std::uint32_t> segments_for(std::span<const lone_pair> pairs, const distinct_items& all,
                                               std::size_t most_symbols) {
  std::vector<std::uint32_t> parents(all.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
  };
  std::vector<bool> is_used(all.size());
  for (const lone_pair& pair : pairs) {
    const std::uint32_t root = root_of(pair.earlier);
    parents[root_of(pair.later)] = root;
    is_used[pair.earlier] = is_used[pair.later] = true;
  }
  std::vector<std::pair<std::uint32_t, std::uint32_t>> order;
  for (std::uint32_t item = 0; item < all.size(); ++item) {
    if (is_used[item]) order.emplace_back(root_of(item), item);
  }
  std::ranges::sort(order);
  // Each item takes some room beside its symbols.
  for (std::size_t symbols = 0; const auto& [root, item] : order) {
    parents[item] = static_cast<std::uint32_t>(symbols / most_symbols);
    symbols += all.length(item) + 32;
  }
  return parents;
}

/// Fills in the counts of scattered pairs, and reorders them. The meter only gets the chance to cancel.
inline void count_lone_pairs(const executor_ref& exec, const distinct_items& all, std::span<lone_pair> pairs,
                             std::size_t memory, progress_meter& meter) {
  // Two segments are indexed at once, at up to 44 bytes a symbol while they are sorted.
  const std::vector<std::uint32_t> segments =
      segments_for(pairs, all, std::clamp<std::size_t>(memory / 96, 1, near_tuning::most_indexed_symbols));
  const auto segments_of = [&](const lone_pair& pair) {
    return std::pair{segments[pair.earlier], segments[pair.later]};
  };
  std::ranges::stable_sort(pairs, {}, segments_of);
  while (!pairs.empty()) {
    const auto end = std::ranges::upper_bound(pairs, segments_of(pairs.front()), {}, segments_of);
    const std::span<lone_pair> some{pairs.begin(), end};
    pairs = {end, pairs.end()};
    std::vector<std::uint32_t> used;
    for (const lone_pair& pair : some) used.insert(used.end(), {pair.earlier, pair.later});
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    const packed_corpus packed = all.list.packer.pack(exec, all.some(used).items, true);
    const job_size size{
        used.size(), symbols_in(packed, {0, used.size()}), longest_length(packed), used.size(), packed.alphabet_size(),
        exec.lanes()};
    if (const std::size_t needs = suffix_array::memory(size).host; needs > memory + (exec.lanes() << 16))
      throw limit_error{"the longest items need " + describe_bytes(static_cast<double>(needs)) +
                        " of memory to be measured, which is more than is allowed"};
    const host_suffix_index index{exec, packed};
    // Both orders of each pair, by their X, whose index then stays in the cache.
    struct order {
      std::uint32_t y;
      double* joint;
    };
    std::vector<std::vector<order>> by_x(used.size());
    for (lone_pair& pair : some) {
      const auto place_of = [&](std::uint32_t item) {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(used, item) - used.begin());
      };
      const std::uint32_t x = place_of(pair.earlier);
      const std::uint32_t y = place_of(pair.later);
      pair.counts = {static_cast<double>(index.complexities()[x]), static_cast<double>(index.complexities()[y]), 0, 0,
                     static_cast<double>(packed[x].size()),        static_cast<double>(packed[y].size())};
      by_x[x].push_back({y, &pair.counts.xy});
      by_x[y].push_back({x, &pair.counts.yx});
    }
    each_of(exec, used.size(), [&](std::size_t x, std::size_t /*lane*/) {
      std::vector<std::uint32_t> ys;
      for (const order& each : by_x[x]) ys.push_back(each.y);
      std::vector<count_t> joint(ys.size());
      index.count(x, ys, joint);
      for (std::size_t at = 0; at < ys.size(); ++at) *by_x[x][at].joint = joint[at];
      if (x % 64 == 0) meter.advance(0);
    });
  }
}

}  // namespace hyperlz::detail
