#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/exec/stream.cuh>

namespace hyperlz::detail {

/// Works on a bundle with one warp, a point to a thread. `simd_ops` is its counterpart on a CPU.
template <std::floating_point Real>
struct warp_ops {
  using real = Real;
  using packet = Real;
  static constexpr std::uint32_t width = gpu::warp_size;
  static constexpr std::uint32_t centres_at_once = 16;

  __device__ static std::uint32_t own_element() { return gpu::place_in_warp(); }
  __device__ static Real fill(Real value) { return value; }
  __device__ static Real load(const Real* from) { return from[gpu::place_in_warp()]; }
  __device__ static void store(Real value, Real* to) { to[gpu::place_in_warp()] = value; }
  __device__ static Real element(Real value, std::uint32_t index) {
    return __shfl_sync(gpu::whole_warp, value, static_cast<int>(index));
  }
  /// A search needs no last bit, and to round that takes ten times the instructions.
  __device__ static Real root(Real value) {
    if constexpr (std::same_as<Real, double>) {
      return sqrt(value);
    } else {
      asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
      return value;
    }
  }
  __device__ static Real ratio(Real above, Real below) {
    if constexpr (std::same_as<Real, double>) {
      return above / below;
    } else {
      return __fdividef(above, below);
    }
  }
  __device__ static std::uint32_t where_less(Real a, Real b) { return __ballot_sync(gpu::whole_warp, a < b); }
  __device__ static Real sum(Real value) {
    return gpu::fold_warp(value, [](Real a, Real b) { return a + b; });
  }
  __device__ static Real least(Real value) {
    return gpu::fold_warp(value, [](Real a, Real b) { return lesser(a, b); });
  }

  template <class Visit>
  __device__ static void each_element(std::uint32_t count, Real a, Real b, const Visit& visit) {
    if (gpu::place_in_warp() < count) visit(gpu::place_in_warp(), a, b);
  }
};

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
