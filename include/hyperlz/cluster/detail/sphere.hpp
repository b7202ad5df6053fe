#pragma once

#include <cmath>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/detail/checks.hpp>
#include <string>
#include <vector>

// Spherical clustering takes each point and centre at unit length. A squared distance is then 2 − 2 × the cosine.
namespace hyperlz::detail {

[[noreturn]] inline void refuse_no_direction(std::size_t row, const std::string& noun) {
  throw input_error{"row " + std::to_string(row) + " of the " + noun +
                    " (counting from 0) has length 0, and so no direction"};
}

/// From now on the backend reads its points at unit length.
inline void put_points_on_sphere(backend& place, std::size_t dimensions) {
  const std::unique_ptr<objective_function> all = place.all_points(frame{dimensions});
  const assignment from_zero{*all, matrix<double>{1, dimensions}};
  check_objective(from_zero.objective, *all);
  std::vector<double> scales(all->size());
  for (std::size_t row = 0; row < scales.size(); ++row) {
    if (!std::isnormal(from_zero.to_nearest[row])) refuse_no_direction(row, "points");
    scales[row] = 1 / std::sqrt(from_zero.to_nearest[row]);
  }
  place.scale_rows(std::move(scales));
}

/// Centres that are already there stay as they are, so that a fit's labels come out again.
inline void put_centres_on_sphere(matrix<double>& centres) {
  for (std::size_t row = 0; row < centres.rows(); ++row) {
    const std::span<double> centre = centres.row(row);
    const double square = vector_loops::sum(centre.size(), [&](std::size_t at) { return centre[at] * centre[at]; });
    if (!std::isnormal(square)) refuse_no_direction(row, "centres");
    if (std::abs(square - 1) < 1e-13) continue;
    for (double& value : centre) value /= std::sqrt(square);
  }
}

}  // namespace hyperlz::detail
