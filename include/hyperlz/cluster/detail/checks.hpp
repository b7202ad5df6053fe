#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace hyperlz::detail {

inline void check_sizes(const point_source& points, std::size_t clusters) {
  if (points.size == 0) throw input_error{"there are no points"};
  if (points.dimensions == 0) throw input_error{"the points have no coordinates"};
  if (clusters == 0) throw input_error{"the number of clusters must be at least 1"};
  if (points.size > max_points) throw limit_error{"there are more than " + std::to_string(max_points) + " points"};
  if (clusters > max_clusters || points.dimensions > max_centre_values / std::max<std::size_t>(clusters, 32)) {
    throw limit_error{"the limits are " + std::to_string(max_clusters) + " clusters, and " +
                      std::to_string(max_centre_values) + " for clusters times dimensions"};
  }
}

inline void check_finite(matrix_view<const double> rows, const std::string& noun, std::size_t first_row = 0) {
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (!std::ranges::all_of(rows.row(row), [](double value) { return std::isfinite(value); })) {
      throw input_error{"row " + std::to_string(first_row + row) + " of the " + noun +
                        " (counting from 0) has a value that is NaN or infinite"};
    }
  }
}

inline void check_centres(matrix_view<const double> centres, std::size_t dimensions) {
  if (centres.columns() != dimensions) {
    throw input_error{"the centres have " + std::to_string(centres.columns()) + " dimensions and the points " +
                      std::to_string(dimensions)};
  }
  check_finite(centres, "centres");
}

/// Calls `visit(rows, first)` with all points in turn, a part at a time.
template <std::invocable<const matrix<double>&, std::size_t> Visit>
void each_part_of(const objective_function& all, const Visit& visit) {
  const std::size_t rows_at_once = divide_up<std::size_t>(1U << 20, all.dimensions());
  for (std::size_t first = 0; first < all.size(); first += rows_at_once) {
    std::vector<std::size_t> rows(std::min(rows_at_once, all.size() - first));
    std::iota(rows.begin(), rows.end(), first);
    visit(all.rows(rows), first);
  }
}

/// A pass shows whether all points are finite, so they are searched only if it fails.
inline double check_objective(double objective, const objective_function& all) {
  if (std::isfinite(objective)) return objective;
  each_part_of(all, [](const matrix<double>& rows, std::size_t first) { check_finite(rows.view(), "points", first); });
  throw limit_error{"the points are so far apart that their squared distances overflow"};
}

inline void require_same_problem(const communicator& peers, const objective_function& all, const hscm_options& options,
                                 const fit_inputs& inputs) {
  peers.require_same("points, weights, centres and options", [&](digest& sum) {
    const smoothing_schedule& schedule = options.schedule;
    sum.add_all(all.dimensions(), options.clusters, options.method, options.effort, options.time_limit.has_value(),
                options.seed, options.smooth, options.spherical, options.overshoot, schedule.tau, schedule.epsilon,
                schedule.gamma, schedule.factor, schedule.rounds);
    sum.add(inputs.weights);
    for (std::size_t row = 0; row < inputs.centres.rows(); ++row) sum.add(inputs.centres.row(row));
    each_part_of(all, [&](const matrix<double>& rows, std::size_t /*first*/) { sum.add(rows.values()); });
  });
}

inline bool is_positive(double value) { return value > 0 && std::isfinite(value); }

inline void check_weights(std::span<const double> weights, std::size_t points) {
  if (weights.empty()) return;
  if (weights.size() != points) throw input_error{"there must be one weight for each point"};
  for (std::size_t row = 0; row < points; ++row) {
    if (weights[row] != 0 && !is_positive(weights[row]))
      throw input_error{"the weight of row " + std::to_string(row) + " (counting from 0) is negative or not finite"};
  }
  if (std::ranges::none_of(weights, is_positive)) throw input_error{"all weights are zero"};
}

inline void check_fit(const point_source& points, const hscm_options& options, const fit_inputs& inputs) {
  if (points.size != 0 && options.clusters > points.size) {
    throw input_error{"cannot make " + std::to_string(options.clusters) + " clusters of " +
                      std::to_string(points.size) + " points"};
  }
  check_sizes(points, options.clusters);
  if (options.effort != 0 && !is_positive(options.effort))
    throw input_error{"the effort must be finite and not negative"};
  if (options.spherical && options.method == hscm_method::paper)
    throw input_error{"the paper's method is not spherical"};
  const smoothing_schedule& schedule = options.schedule;
  if (!std::ranges::all_of(std::array{schedule.tau, schedule.epsilon, schedule.gamma, schedule.factor}, is_positive)) {
    throw input_error{"the numbers of the schedule must be above 0"};
  }
  if (inputs.centres.data() != nullptr) {
    if (inputs.centres.rows() != options.clusters)
      throw input_error{"there must be one starting centre for each cluster"};
    check_centres(inputs.centres, points.dimensions);
  }
  check_weights(inputs.weights, points.size);
}

}  // namespace hyperlz::detail
