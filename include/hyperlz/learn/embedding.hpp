#pragma once

#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <span>
#include <vector>

namespace hyperlz {

/// Classical multidimensional scaling. Once fitted, a point is a linear function of an item's squared distances to the
/// references. The axis of most spread is first, and there are no more axes than references.
struct classical_scaling {
  matrix<double> weights;  ///< One row a reference, and one column an axis
  std::vector<double> offsets;

  /// `distances` are from all items to the items `references`, which are all of them in order, or landmarks.
  [[nodiscard]] static classical_scaling fit(matrix<float> distances, std::span<const std::size_t> references,
                                             std::size_t dimensions);

  /// One point for each row of distances to the references.
  [[nodiscard]] matrix<double> operator()(matrix<float> distances) const;
};

/// The points of the items that a scaling is fitted on. A reference's distance to itself is not used.
matrix<double> embed(matrix<float> distances, std::span<const std::size_t> references, std::size_t dimensions);

/// Projects points, and `others` with them, on the two directions in which the points spread most.
void project_to_plane(matrix<double>& points, matrix<double>& others);

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/embedding_impl.hpp>
#endif
