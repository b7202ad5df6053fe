#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <random>
#include <span>
#include <vector>

namespace hyperlz::test {

inline double squared_gap(std::span<const double> a, std::span<const double> b) {
  double total = 0;
  for (std::size_t at = 0; at < a.size(); ++at) total += (a[at] - b[at]) * (a[at] - b[at]);
  return total;
}

/// Gaussian groups of unit variance.
struct blobs {
  matrix<double> centres;
  matrix<double> points;
  double planted = 0;  ///< The objective with each point at its own group's centre

  blobs(std::size_t count, std::size_t dimensions, std::size_t groups, std::uint32_t seed, double spread = 10)
      : centres{groups, dimensions}, points{count, dimensions} {
    std::mt19937 random{seed};
    std::normal_distribution<double> noise;
    for (double& value : centres.values()) value = spread * noise(random);
    for (std::size_t point = 0; point < count; ++point) {
      const auto centre = centres.row(random() % groups);
      std::ranges::transform(centre, points.row(point).begin(), [&](double middle) { return middle + noise(random); });
      planted += squared_gap(points.row(point), centre);
    }
  }
};

template <class Real>
matrix_view<const Real> column_of(const std::vector<Real>& values) {
  return {values.data(), values.size(), 1};
}

}  // namespace hyperlz::test
