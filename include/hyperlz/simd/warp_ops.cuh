#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/simd/warp.cuh>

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

}  // namespace hyperlz::detail
