#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/simd/warp_ops.cuh>

namespace hyperlz::detail {

/// Sums in fixed point, which give the same total in whatever order warps reach them.
struct fixed_point_sums {
  unsigned long long* totals;  // NOLINT(*-runtime-int): the type that atomicAdd takes
  double pull_scale;
  double mass_scale;

  /// No centre's pull passes √(mass × objective). This leaves room for an objective `headroom` times as large.
  HYPERLZ_HOST_DEVICE fixed_point_sums(unsigned long long* memory, double mass, double objective)
      : totals{memory}, pull_scale{scale_for(sqrt(mass) * sqrt(objective * headroom))}, mass_scale{scale_for(mass)} {}

  static constexpr double headroom = 256;

  [[nodiscard]] __device__ bool wanted() const { return totals != nullptr; }
  __device__ void add_own(std::uint32_t index, double value) const { add_scaled(index, value * pull_scale); }
  /// Rounded up, so that no weight is lost altogether.
  __device__ void add_own_mass(std::uint32_t index, double value) const { add_scaled(index, ceil(value * mass_scale)); }

  /// These add up the values of a whole warp.
  template <std::floating_point Real>
  __device__ void add(std::uint32_t index, Real value) const {
    const Real total = warp_ops<Real>::sum(value);
    if (gpu::place_in_warp() == 0) add_own(index, total);
  }
  template <std::floating_point Real>
  __device__ void add_mass(std::uint32_t index, Real value) const {
    const Real total = warp_ops<Real>::sum(value);
    if (gpu::place_in_warp() == 0) add_own_mass(index, total);
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE double decode(unsigned long long total, bool is_mass) const {
    return static_cast<double>(static_cast<long long>(total)) / (is_mass ? mass_scale : pull_scale);
  }

 private:
  HYPERLZ_HOST_DEVICE static double scale_for(double bound) { return ldexp(1.0, 60 - greater(ilogb(bound), -900)); }

  __device__ void add_scaled(std::uint32_t index, double value) const {
    atomicAdd(totals + index, static_cast<unsigned long long>(__double2ll_rn(value)));
  }
};

}  // namespace hyperlz::detail
