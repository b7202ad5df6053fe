#pragma once

#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <span>

namespace hyperlz {

/// Classical multidimensional scaling: one point a row, with the axis of most spread first. `distances` are from
/// all items to the items `references`, which are all of them in order, or landmarks.
matrix<double> embed(matrix<float> distances, std::span<const std::size_t> references, std::size_t dimensions);

/// Projects points, and `others` with them, on the two directions in which the points spread most.
void project_to_plane(matrix<double>& points, matrix<double>& others);

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/embedding_impl.hpp>
#endif
