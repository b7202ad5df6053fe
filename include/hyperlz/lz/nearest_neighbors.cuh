#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/distance_matrix.cuh>
#include <hyperlz/lz/nearest_neighbors.hpp>

// The calls of nearest_neighbors.hpp for items in device memory. They synchronise as those of distance_matrix.cuh do.
namespace hyperlz {
namespace gpu {

/// For each row, its nearest columns in order. Of equal distances the earlier column is nearer.
struct neighbor_table {
  device_matrix<std::uint32_t> indexes;
  device_matrix<double> distances;
};

}  // namespace gpu

namespace detail {

/// A table's rows, for a kernel.
struct neighbor_rows {
  using index_type = std::size_t;
  double* distances;
  std::uint32_t* indexes;
  std::size_t count;

  /// Empties one entry.
  __device__ void operator()(std::size_t at) const {
    distances[at] = HUGE_VAL;
    indexes[at] = no_neighbor;
  }
};

/// A warp reads a row of the block. The few values that may enter the table are offered one at a time.
struct offer_block {  // NOLINT(*-member-init): always given in full
  using index_type = std::size_t;
  neighbor_rows table;
  tile place;
  matrix_view<const double> block;
  bool skips_self;

  __device__ void operator()(std::size_t thread) const {
    const std::size_t down = thread / gpu::warp_size;
    const std::size_t row = place.rows.begin + down;
    const neighbor_row nearest{table.distances + row * table.count, table.indexes + row * table.count, table.count};
    for (std::size_t first = 0; first < block.columns(); first += gpu::warp_size) {
      const std::size_t across = first + gpu::place_in_warp();
      const bool is_near = across < block.columns() && block(down, across) <= nearest.farthest() &&
                           (!skips_self || place.columns.begin + across != row);
      for (unsigned waiting = __ballot_sync(gpu::whole_warp, is_near ? 1 : 0); waiting != 0; waiting &= waiting - 1) {
        if (static_cast<int>(gpu::place_in_warp()) == __ffs(static_cast<int>(waiting)) - 1)
          nearest.offer(block(down, across), static_cast<std::uint32_t>(place.columns.begin + across));
        __syncwarp();
      }
    }
  }
};

template <class Executor, class Rows, class Columns, class Distance, class Searcher>
gpu::neighbor_table find_neighbors_on_device(Executor& exec, const Rows& rows, const Columns* columns,
                                             std::size_t count, const Distance& measure, const Searcher& search,
                                             const run_options& options) {
  gpu::neighbor_table result;
  peers_of(exec).together([&] {
    check_neighbor_count(columns != nullptr ? columns->size() : rows.size(), count, columns == nullptr);
    result = {{exec, rows.size(), count}, {exec, rows.size(), count}};
    const gpu::stream& queue = exec.queue(0);
    const neighbor_rows table{result.distances.data(), result.indexes.data(), count};
    gpu::for_each(queue, result.indexes.size(), table);
    queue.wait();
    const block_sink<double> sink{.take = [&](const tile& place, matrix_view<const double> block) {
      gpu::for_each(queue, block.rows() * gpu::warp_size, offer_block{table, place, block, columns == nullptr});
      queue.wait();
    }};
    run_on_device(exec, rows, columns, sink, result.indexes.size() * (sizeof(double) + sizeof(std::uint32_t)), measure,
                  search, options);
  });
  return result;
}

}  // namespace detail

template <device_executor Executor, gpu::sequence_range Items, gpu::distance Distance = lzd_symmetric,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::neighbor_table nearest_neighbors(Executor&& exec, const Items& items, std::size_t count,
                                                    const Distance& measure = {}, const Searcher& search = {},
                                                    const run_options& options = {}) {
  return detail::find_neighbors_on_device(exec, items, static_cast<const Items*>(nullptr), count, measure, search,
                                          options);
}

template <device_executor Executor, gpu::sequence_range Queries, gpu::comparable_range<Queries> Items,
          gpu::distance Distance = lzd_symmetric, searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::neighbor_table nearest_neighbors(Executor&& exec, const Queries& queries, const Items& items,
                                                    std::size_t count, const Distance& measure = {},
                                                    const Searcher& search = {}, const run_options& options = {}) {
  return detail::find_neighbors_on_device(exec, queries, &items, count, measure, search, options);
}

}  // namespace hyperlz
