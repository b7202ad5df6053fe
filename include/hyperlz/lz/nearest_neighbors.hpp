#pragma once

#include <cstddef>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/neighbor_table.hpp>

// All pairs are measured, but no matrix is kept: memory is linear in the number of items.
namespace hyperlz {
namespace detail {

template <executor Executor>
block_sink<double> sink_into(Executor& exec, neighbor_table& table) {
  return {.take = [&exec, &table](const tile& place, matrix_view<const double> block) {
    table.take(host_of(exec), place, block);
  }};
}

}  // namespace detail

/// Each item's `count` nearest other items.
template <executor Executor, sequence_range Items, distance Distance = lzd_symmetric,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] neighbor_table nearest_neighbors(Executor&& exec, const Items& items, std::size_t count,
                                               const Distance& measure = {}, const Searcher& search = {},
                                               const run_options& options = {}) {
  neighbor_table table;
  detail::peers_of(exec).together([&] {
    table = {std::ranges::size(items), std::ranges::size(items), count, true};
    distance_blocks(exec, items, detail::sink_into(exec, table), measure, search, options);
  });
  return table;
}

/// For each of `queries`, the `count` nearest of `items`.
template <executor Executor, sequence_range Queries, comparable_range<Queries> Items, distance Distance = lzd_symmetric,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] neighbor_table nearest_neighbors(Executor&& exec, const Queries& queries, const Items& items,
                                               std::size_t count, const Distance& measure = {},
                                               const Searcher& search = {}, const run_options& options = {}) {
  neighbor_table table;
  detail::peers_of(exec).together([&] {
    table = {std::ranges::size(queries), std::ranges::size(items), count, false};
    distance_blocks(exec, queries, items, detail::sink_into(exec, table), measure, search, options);
  });
  return table;
}

}  // namespace hyperlz
