#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/config.hpp>

// How centres, and the bundles of points that a pass takes at once, lie in memory.
namespace hyperlz::detail {

/// Centres by dimension. Each row is padded with infinity to a multiple of 32.
template <std::floating_point Real>
struct centre_table {
  const Real* coordinates;
  std::uint32_t count;
  std::uint32_t dimensions;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t stride() const { return divide_up(count, 32U) * 32; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t size() const { return std::size_t{stride()} * dimensions; }

  /// What belongs in the table, given the centres by row.
  HYPERLZ_HOST_DEVICE Real entry(const double* rows, std::uint32_t centre, std::uint32_t dimension) const {
    return static_cast<Real>(centre < count ? rows[centre * dimensions + dimension] : HUGE_VAL);
  }
};

template <std::floating_point Real>
centre_table<Real> tabulate_centres(const double* rows, std::uint32_t count, std::size_t dimensions,
                                    buffer<Real>& memory) {
  centre_table<Real> table{nullptr, count, static_cast<std::uint32_t>(dimensions)};
  memory.resize(table.size());
  for (std::uint32_t dimension = 0; dimension < dimensions; ++dimension) {
    for (std::uint32_t centre = 0; centre < table.stride(); ++centre)
      memory[dimension * table.stride() + centre] = table.entry(rows, centre, dimension);
  }
  table.coordinates = memory.data();
  return table;
}

/// A bundle is rows of one number a point: each dimension, and then the weights. Unused elements repeat a point
/// with weight 0. Its box, if it has one, follows: the middle and the half width in each dimension.
HYPERLZ_HOST_DEVICE constexpr std::size_t bundle_size(std::size_t dimensions, std::size_t width) {
  return (dimensions + 1 + divide_up(2 * dimensions, width)) * width;
}

/// What smoothing a bundle needs for itself, in numbers.
constexpr std::size_t smoothing_scratch(std::size_t centres, std::size_t width) { return 3 * centres * width; }

}  // namespace hyperlz::detail
