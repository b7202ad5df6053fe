#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <limits>
#include <span>
#include <vector>

namespace hyperlz::detail {

struct weighted_points {
  matrix<double> points;
  std::vector<double> weights;

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] point_source source() const { return point_source{points.view()}; }
};

/// One dimension of a box: its middle, and its half width rounded up.
template <std::floating_point Real>
void write_side(Real low, Real high, Real* side) {
  side[0] = low / 2 + high / 2;
  side[1] = std::max(high - side[0], side[0] - low) * (1 + 4 * std::numeric_limits<Real>::epsilon());
}

/// The box around the boxes of `count` bundles.
template <std::floating_point Real>
HYPERLZ_APART std::array<Real, 2 * objective_tuning::most_boxed_dimensions> box_around(const Real* bundles,
                                                                                       std::size_t count,
                                                                                       std::size_t dimensions,
                                                                                       std::size_t width) {
  std::array<Real, 2 * objective_tuning::most_boxed_dimensions> box{};
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    Real low = std::numeric_limits<Real>::max();
    Real high = -low;
    const Real* side = bundles + (dimensions + 1) * width + 2 * dimension;
    for (std::size_t bundle = 0; bundle < count; ++bundle, side += bundle_size(dimensions, width)) {
      low = lesser(low, side[0] - side[1]);
      high = greater(high, side[0] + side[1]);
    }
    const Real rounding = greater(-low, high) * std::numeric_limits<Real>::epsilon();
    write_side(low - rounding, high + rounding, &box[2 * dimension]);
  }
  return box;
}

/// Writes a bundle of the points from `first` on, in the units of `units`.
template <std::floating_point Real>
HYPERLZ_APART void write_bundle(const point_source& points, std::span<const double> weights, const frame& units,
                                std::size_t first, std::size_t width, bool boxed, Real* bundle) {
  const std::size_t dimensions = points.dimensions;
  const std::size_t count = std::min(width, points.size - first);
  points.with_values([&, scale = units.scale, origin = units.origin.data()](const auto* values) {
    for (std::size_t element = 0; element < count; ++element) {
      const auto* own = values + (first + element) * points.stride;
      const double factor = points.row_scale(first + element);
      for (std::size_t at = 0; at < dimensions; ++at)
        bundle[at * width + element] = static_cast<Real>((point_source::widen(own[at]) * factor - origin[at]) * scale);
    }
  });
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    Real* row = bundle + dimension * width;
    std::fill(row + count, row + width, row[0]);
    if (!boxed) continue;
    const auto [low, high] = std::ranges::minmax(std::span{row, count});
    write_side(low, high, bundle + (dimensions + 1) * width + 2 * dimension);
  }
  Real* row = bundle + dimensions * width;
  for (std::size_t element = 0; element < count; ++element)
    row[element] = weights.empty() ? 1 : static_cast<Real>(weights[first + element]);
  std::fill(row + count, row + width, 0);
}

template <std::floating_point Real>
buffer<Real> make_bundles(const weighted_points& set, std::size_t width, const executor_ref& exec = {}) {
  const std::size_t dimensions = set.points.columns();
  const std::size_t size = bundle_size(dimensions, width);
  const frame same{dimensions};
  constexpr std::size_t points_per_task = 8192;
  buffer<Real> bundles(divide_up(set.size(), width) * size);
  exec.run(divide_up(set.size(), points_per_task), [&](std::size_t task, std::size_t /*lane*/) {
    for (std::size_t first = task * points_per_task; first < std::min(set.size(), (task + 1) * points_per_task);
         first += width) {
      std::fill_n(&bundles[first / width * size], size, 0);
      write_bundle(set.source(), set.weights, same, first, width, dimensions <= objective_tuning::most_boxed_dimensions,
                   &bundles[first / width * size]);
    }
  });
  return bundles;
}

}  // namespace hyperlz::detail
