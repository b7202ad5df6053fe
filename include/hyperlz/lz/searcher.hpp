#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <span>

namespace hyperlz {

/// `complexities()` is c(S) for each item. `count(pairs, out, lane)` writes c(XY) for a tile to host memory,
/// with `out(0, 0)` for its first pair; lanes call it at the same time. In each of a tile's ranges the longest
/// items come first.
template <class T>
concept pair_index = requires(const T& index, const tile& pairs, matrix_view<count_t> out, std::size_t lane) {
  { index.complexities() } -> std::convertible_to<std::span<const count_t>>;
  index.count(pairs, out, lane);
};

/// Items that may be indexed together, and where.
struct job_size {
  std::size_t items = 0;
  std::size_t symbols = 0;   ///< In all items
  std::size_t longest = 0;   ///< Of one item
  std::size_t runs = 1;      ///< The items come in this many runs, each from longest to shortest
  std::size_t alphabet = 0;  ///< No less than the number of distinct symbols
  std::size_t lanes = 1;
  bool on_device = false;
};

/// The most bytes that building and using an index takes, on the host and on each device.
struct index_memory {
  std::size_t host = 0;
  std::size_t device = 0;
};

/// Indexes a job's items once. The executor and the items outlive the index.
/// A searcher may also state `memory(job_size)`, an `index_memory`, and jobs are then cut to keep to the memory limits.
/// One that does not is taken to need 16 bytes a symbol.
template <class T, class Executor>
concept searcher = executor<Executor> && requires(const T& search, Executor& exec, const packed_corpus& items) {
  { search.index(exec, items) } -> pair_index;
};

namespace detail {

template <class Searcher>
index_memory memory_of(const Searcher& search, const job_size& job) {
  if constexpr (requires { search.memory(job); }) {
    return search.memory(job);
  } else {
    return job.on_device ? index_memory{.device = 16 * job.symbols} : index_memory{.host = 16 * job.symbols};
  }
}

inline std::size_t longest_length(const packed_corpus& items) {
  std::size_t longest = 0;
  for (std::size_t item = 0; item < items.size(); ++item) longest = std::max<std::size_t>(longest, items[item].size());
  return longest;
}

inline std::size_t symbols_in(const packed_corpus& items, item_range range) {
  std::size_t symbols = 0;
  for (std::size_t item = range.begin; item < range.end; ++item) symbols += items[item].size();
  return symbols;
}

/// Where `part` of a tile lies in the tile's values.
template <class T>
matrix_view<T> part_of(matrix_view<T> values, const tile& whole, const tile& part) {
  return values.block(part.rows.begin - whole.rows.begin, part.columns.begin - whole.columns.begin, part.rows.size(),
                      part.columns.size());
}

/// The bottom right corner of `whole` in which an index wants tiles of 32 rows. Most want none.
template <class Index>
tile joint_part_of(const Index& index, const tile& whole) {
  if constexpr (requires { index.joint_part(whole); }) {
    return index.joint_part(whole);
  } else {
    return {{whole.rows.end, whole.rows.end}, whole.columns};
  }
}

}  // namespace detail

}  // namespace hyperlz
