#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>
#include <hyperlz/core/matrix.hpp>
#include <vector>

namespace hyperlz::detail {

/// A caller's points of either precision.
struct point_source {
  const void* data = nullptr;
  std::size_t size = 0;
  std::size_t dimensions = 0;
  std::size_t stride = 0;
  bool is_double = false;

  point_source() = default;
  template <std::floating_point Real>
  explicit point_source(matrix_view<Real> points)
      : data{points.data()},
        size{points.rows()},
        dimensions{points.columns()},
        stride{points.stride()},
        is_double{sizeof(Real) == sizeof(double)} {}

  HYPERLZ_HOST_DEVICE double operator()(std::size_t point, std::size_t dimension) const {
    const std::size_t at = point * stride + dimension;
    return is_double ? static_cast<const double*>(data)[at] : static_cast<const float*>(data)[at];
  }
};

/// Optional results for each point. `to_nearest` needs `nearest`, and the second needs both.
struct point_outputs {
  std::uint32_t* nearest = nullptr;
  std::uint32_t* second = nullptr;
  double* to_nearest = nullptr;  ///< Squared, as is the next
  double* to_second = nullptr;
  double* to_all = nullptr;   ///< Not squared: a row of the distances to all centres, in double passes
  bool is_on_device = false;  ///< They lie in device memory, for a single rank
};

inline std::vector<std::uint32_t> label_storage(std::size_t points) {
  std::vector<std::uint32_t> labels;
  labels.reserve(points);
  ask_for_huge_pages(labels.data(), points * sizeof(std::uint32_t));
  labels.resize(points);
  return labels;
}

}  // namespace hyperlz::detail
