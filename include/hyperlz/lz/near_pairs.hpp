#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/nearness.hpp>
#include <span>
#include <vector>

// The pairs of a matrix that lie within a distance, found without measuring the rest where a bound allows that. The
// result is always exact. Equal items count as within any distance, though a formula may put them a little above 0.
namespace hyperlz {

namespace detail {

/// The columns are the rows again if they are null.
void find_near_pairs(const matrix_backend& backend, const item_list& rows, const item_list* columns,
                     const nearness& near, const pair_sink& sink, const run_options& options);

std::vector<std::uint32_t> find_representatives(const matrix_backend& backend, const item_list& items,
                                                const nearness& near, const run_options& options);

/// Returns what `find(sink)` gives its sink, in order.
template <std::invocable<const pair_sink&> Find>
std::vector<near_pair> collect_pairs(const run_options& options, const Find& find) {
  std::vector<near_pair> all;
  find([&](std::span<const near_pair> more) {
    // Growing takes the old room and the new at once.
    const auto bytes = static_cast<double>(3 * (all.size() + more.size()) * sizeof(near_pair));
    if (bytes > static_cast<double>(memory_budget(options.memory, bytes)))
      throw limit_error{"there are more near pairs than memory can hold; lower the distance, or stream them"};
    all.insert(all.end(), more.begin(), more.end());
  });
  std::ranges::sort(all, std::less{});
  return all;
}

}  // namespace detail

/// Hands each near pair of `items` to `sink`, once. Memory does not grow with their number.
template <executor Executor, sequence_range Items>
void near_pairs_into(Executor&& exec, const Items& items, const nearness& near, const pair_sink& sink,
                     const run_options& options = {}) {
  detail::find_near_pairs({exec, automatic{}}, detail::list_of(items), nullptr, near, sink, options);
}

/// The same for each of `rows` with each of `columns`.
template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns>
void near_pairs_into(Executor&& exec, const Rows& rows, const Columns& columns, const nearness& near,
                     const pair_sink& sink, const run_options& options = {}) {
  const detail::item_list others = detail::list_of(columns);
  detail::find_near_pairs({exec, automatic{}}, detail::list_of(rows), &others, near, sink, options);
}

/// The near pairs of `items`, in order.
template <executor Executor, sequence_range Items>
[[nodiscard]] std::vector<near_pair> near_pairs(Executor&& exec, const Items& items, const nearness& near,
                                                const run_options& options = {}) {
  return detail::collect_pairs(options,
                               [&](const pair_sink& sink) { near_pairs_into(exec, items, near, sink, options); });
}

template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns>
[[nodiscard]] std::vector<near_pair> near_pairs(Executor&& exec, const Rows& rows, const Columns& columns,
                                                const nearness& near, const run_options& options = {}) {
  return detail::collect_pairs(
      options, [&](const pair_sink& sink) { near_pairs_into(exec, rows, columns, near, sink, options); });
}

/// Each item's representative. In order, an item is its own unless an earlier representative is near it; then it takes
/// the nearest of those. So no two representatives are near each other. Copies of an item cost only their length.
template <executor Executor, sequence_range Items>
[[nodiscard]] std::vector<std::uint32_t> representatives(Executor&& exec, const Items& items, const nearness& near,
                                                         const run_options& options = {}) {
  return detail::find_representatives({exec, automatic{}}, detail::list_of(items), near, options);
}

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/near/near_impl.hpp>
#endif
