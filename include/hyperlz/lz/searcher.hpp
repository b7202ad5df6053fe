#pragma once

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

/// Indexes a job's items once. The executor and the items outlive the index.
template <class T, class Executor>
concept searcher = executor<Executor> && requires(const T& search, Executor& exec, const packed_corpus& items) {
  { search.index(exec, items) } -> pair_index;
};

}  // namespace hyperlz
