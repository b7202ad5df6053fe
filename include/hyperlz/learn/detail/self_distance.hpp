#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <span>

namespace hyperlz::detail {

/// An item is far nearer to itself than to anything else, which no new item is. So that distance gives way to
/// the one to its nearest neighbor.
inline void hide_self_distance(std::span<float> row, std::size_t column) {
  if (row.size() == 1) return;
  row[column] = HUGE_VALF;
  row[column] = std::ranges::min(row);
}

/// Column j is item `references[j]`.
inline void hide_self_distances(matrix<float>& distances, std::span<const std::size_t> references) {
  for (std::size_t column = 0; column < references.size(); ++column)
    hide_self_distance(distances.row(references[column]), column);
}

}  // namespace hyperlz::detail
