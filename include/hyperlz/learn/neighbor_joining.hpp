#pragma once

#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tree.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <utility>

namespace hyperlz {
namespace detail {

tree join_neighbors(const executor_ref& exec, matrix<double> distances);

}  // namespace detail

/// Saitou and Nei's unrooted tree, from the mean of d(i, j) and d(j, i). The diagonal is ignored, and negative
/// branch lengths become 0. The time is cubic at worst, and usually near quadratic. Any number of lanes
/// gives the same tree.
template <executor Executor>
tree neighbor_joining(Executor&& exec, matrix<double> distances) {
  return detail::join_neighbors(detail::host_of(exec), std::move(distances));
}

inline tree neighbor_joining(matrix<double> distances) { return neighbor_joining(serial{}, std::move(distances)); }

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/neighbor_joining_impl.hpp>
#endif
