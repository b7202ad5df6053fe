#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/cpu_dispatch.hpp>
#include <hyperlz/core/simd.hpp>

namespace hyperlz::detail {

#ifdef __x86_64__
// GCC fills a vector lane by lane unless the function that says so is itself compiled for AVX2.
HYPERLZ_AVX2 inline void avx2_fill(simd<float>& out, float value) { out.raw() = _mm256_set1_ps(value); }
HYPERLZ_AVX2 inline void avx2_fill(simd<double>& out, double value) { out.raw() = _mm256_set1_pd(value); }
HYPERLZ_AVX2 inline void avx2_root(simd<float>& value) { value.raw() = _mm256_sqrt_ps(value.raw()); }
HYPERLZ_AVX2 inline void avx2_root(simd<double>& value) { value.raw() = _mm256_sqrt_pd(value.raw()); }
HYPERLZ_AVX2 inline int avx2_where_less(const simd<float>& a, const simd<float>& b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a.raw(), b.raw(), _CMP_LT_OQ));
}
HYPERLZ_AVX2 inline int avx2_where_less(const simd<double>& a, const simd<double>& b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a.raw(), b.raw(), _CMP_LT_OQ));
}
#endif

inline constexpr std::uint32_t host_tile_width = 16;

/// One number for each point of a tile, in several registers so that their chains of latency overlap.
template <std::floating_point Real, bool Avx2>
struct tile_lanes {  // NOLINT(*-special-member-functions): a move is a copy
  using part = simd<Real>;
  static constexpr std::size_t parts = host_tile_width / part::size;

  std::array<part, parts> part_at;

  // Written out, because nvcc would take implicit members to be for kernels too.
  // NOLINTBEGIN(modernize-use-equals-default,*-member-init,*-unhandled-self-assignment)
  HYPERLZ_INLINE tile_lanes() {}
  HYPERLZ_INLINE tile_lanes(const tile_lanes& other) { *this = other; }
  HYPERLZ_INLINE tile_lanes& operator=(const tile_lanes& other) {
    unrolled<parts>([&](std::size_t i) { part_at[i] = other.part_at[i]; });
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default,*-member-init,*-unhandled-self-assignment)

  HYPERLZ_INLINE tile_lanes(Real value) {
    unrolled<parts>([&](std::size_t i) {
      if constexpr (Avx2) {
        avx2_fill(part_at[i], value);
      } else {
        part_at[i] = part{value};
      }
    });
  }

  /// `write(register, i)` fills each register.
  template <class Write>
  HYPERLZ_INLINE static tile_lanes from(const Write& write) {
    tile_lanes result;
    unrolled<parts>([&](std::size_t i) { write(result.part_at[i].raw(), i); });
    return result;
  }

  HYPERLZ_INLINE const auto& operator[](std::size_t i) const { return part_at[i].raw(); }

  HYPERLZ_INLINE friend tile_lanes operator+(const tile_lanes& a, const tile_lanes& b) {
    return from([&](typename part::native& out, std::size_t i) { out = a[i] + b[i]; });
  }
  HYPERLZ_INLINE friend tile_lanes operator-(const tile_lanes& a, const tile_lanes& b) {
    return from([&](typename part::native& out, std::size_t i) { out = a[i] - b[i]; });
  }
  HYPERLZ_INLINE friend tile_lanes operator*(const tile_lanes& a, const tile_lanes& b) {
    return from([&](typename part::native& out, std::size_t i) { out = a[i] * b[i]; });
  }
  HYPERLZ_INLINE friend tile_lanes operator/(const tile_lanes& a, const tile_lanes& b) {
    return from([&](typename part::native& out, std::size_t i) { out = a[i] / b[i]; });
  }
  HYPERLZ_INLINE friend tile_lanes if_less(const tile_lanes& a, const tile_lanes& b, const tile_lanes& yes,
                                           const tile_lanes& no) {
    return from([&](typename part::native& out, std::size_t i) { out = a[i] < b[i] ? yes[i] : no[i]; });
  }
  HYPERLZ_INLINE friend tile_lanes lesser(const tile_lanes& a, const tile_lanes& b) { return if_less(b, a, b, a); }
  HYPERLZ_INLINE friend tile_lanes greater(const tile_lanes& a, const tile_lanes& b) { return if_less(a, b, b, a); }
};

/// Works on a tile with one core's vector registers. `warp_crew` is its counterpart on a GPU.
template <std::floating_point Real, bool Avx2>
struct simd_crew {
  using real = Real;
  using lanes = tile_lanes<Real, Avx2>;
  using part = simd<Real>;
  static constexpr std::uint32_t width = host_tile_width;
  static constexpr std::uint32_t centres_at_once = 4;

  HYPERLZ_INLINE static lanes fill(Real value) { return value; }

  HYPERLZ_INLINE static lanes load(const Real* from) {
    return lanes::from(
        [&](typename part::native& out, std::size_t i) { out = part::load(from + i * part::size).raw(); });
  }

  HYPERLZ_INLINE static void store(const lanes& values, Real* to) {
    unrolled<lanes::parts>([&](std::size_t i) { values.part_at[i].store(to + i * part::size); });
  }

  HYPERLZ_INLINE static Real lane(const lanes& values, std::uint32_t index) {
    std::array<Real, width> all;  // NOLINT(*-member-init)
    store(values, all.data());
    return all[index];
  }

  /// Calls `visit(index, a, b)` with the values in each of the first `count` lanes.
  template <class Visit>
  HYPERLZ_INLINE static void each_lane(std::uint32_t count, const lanes& a, const lanes& b, const Visit& visit) {
    std::array<Real, width> all_a;  // NOLINT(*-member-init)
    std::array<Real, width> all_b;  // NOLINT(*-member-init)
    store(a, all_a.data());
    store(b, all_b.data());
    for (std::uint32_t index = 0; index < count; ++index) visit(index, all_a[index], all_b[index]);
  }

  HYPERLZ_INLINE static lanes root(const lanes& values) {
    lanes result = values;
    unrolled<lanes::parts>([&](std::size_t i) {
      if constexpr (Avx2) {
        avx2_root(result.part_at[i]);
      } else {
        for (std::size_t at = 0; at < part::size; ++at) result.part_at[i].raw()[at] = std::sqrt(values[i][at]);
      }
    });
    return result;
  }

  /// One bit a lane.
  HYPERLZ_INLINE static std::uint32_t where_less(const lanes& a, const lanes& b) {
    std::uint32_t bits = 0;
    unrolled<lanes::parts>([&](std::size_t i) {
      if constexpr (Avx2) {
        bits |= static_cast<std::uint32_t>(avx2_where_less(a.part_at[i], b.part_at[i])) << (i * part::size);
      } else {
        for (std::size_t at = 0; at < part::size; ++at)
          bits |= (a[i][at] < b[i][at] ? 1U : 0U) << (i * part::size + at);
      }
    });
    return bits;
  }

  HYPERLZ_INLINE static Real sum(const lanes& values) {
    return fold(values, [](typename part::native& total, const typename part::native& more) { total += more; });
  }

  HYPERLZ_INLINE static Real least(const lanes& values) {
    return fold(values, [](typename part::native& low, const typename part::native& other) {
      low = other < low ? other : low;
    });
  }

 private:
  template <class Merge>
  HYPERLZ_INLINE static Real fold(const lanes& values, const Merge& merge) {
    using native = typename part::native;
    native all = values[0];
    unrolled<lanes::parts - 1>([&](std::size_t i) { merge(all, values[i + 1]); });
    if constexpr (part::size == 8) {
      merge(all, native{all[4], all[5], all[6], all[7], all[0], all[1], all[2], all[3]});
      merge(all, native{all[2], all[3], all[0], all[1], all[6], all[7], all[4], all[5]});
      merge(all, native{all[1], all[0], all[3], all[2], all[5], all[4], all[7], all[6]});
    } else {
      merge(all, native{all[2], all[3], all[0], all[1]});
      merge(all, native{all[1], all[0], all[3], all[2]});
    }
    return all[0];
  }
};

/// Calls `body(crew)` with the best crew for this processor, and compiled for it.
template <std::floating_point Real, class Body>
auto with_best_crew(const Body& body) {
#ifdef __x86_64__
  if (has_avx2()) return call_with_avx2([&] { return body(simd_crew<Real, true>{}); });
#endif
  return body(simd_crew<Real, false>{});
}

}  // namespace hyperlz::detail
