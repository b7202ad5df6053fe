#pragma once

#include <concepts>
#include <cstddef>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <span>

namespace hyperlz {

/// The items [begin, end) of a `packed_corpus`.
struct item_range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t size() const { return end - begin; }
};

/// The pairs whose X is in `rows` and whose Y is in `columns`. In each range the longest items come first.
struct tile {
  item_range rows;
  item_range columns;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t pairs() const { return rows.size() * columns.size(); }
};

/// `complexities()` is c(S) for each item. `count(pairs, out, lane)` writes c(XY) for a tile to host memory,
/// with `out(0, 0)` for its first pair; lanes call it at the same time.
template <class T>
concept pair_index = requires(const T& index, const tile& pairs, matrix_view<count_t> out, std::size_t lane) {
  { index.complexities() } -> std::convertible_to<std::span<const count_t>>;
  index.count(pairs, out, lane);
};

/// Indexes a job's items once. The executor and the items outlive the index.
template <class T, class Executor>
concept searcher = executor<Executor> && requires(const T& search, Executor& exec, const packed_corpus& items) {
  { search.index(exec, items) } -> pair_index;
};

}  // namespace hyperlz
