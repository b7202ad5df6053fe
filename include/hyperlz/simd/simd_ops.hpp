#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <hyperlz/simd/registers.hpp>

namespace hyperlz::detail {

template <class Real>
HYPERLZ_INLINE void take_root(simd<Real, 16>& value) {
  for (std::size_t at = 0; at < value.size; ++at) value.raw()[at] = std::sqrt(value.raw()[at]);
}

template <class Real>
HYPERLZ_INLINE int less_bits(const simd<Real, 16>& a, const simd<Real, 16>& b) {
  int bits = 0;
  for (std::size_t at = 0; at < a.size; ++at) bits |= (a.raw()[at] < b.raw()[at] ? 1 : 0) << at;
  return bits;
}

#ifdef __x86_64__
using floats_512 = simd<float, 64>;

HYPERLZ_AVX2 inline void take_root(simd<float>& value) { value.raw() = _mm256_sqrt_ps(value.raw()); }
HYPERLZ_AVX2 inline void take_root(simd<double>& value) { value.raw() = _mm256_sqrt_pd(value.raw()); }
HYPERLZ_AVX512 inline void take_root(floats_512& value) { value.raw() = _mm512_maskz_sqrt_ps(0xffff, value.raw()); }

HYPERLZ_AVX2 inline int less_bits(const simd<float>& a, const simd<float>& b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a.raw(), b.raw(), _CMP_LT_OQ));
}
HYPERLZ_AVX2 inline int less_bits(const simd<double>& a, const simd<double>& b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a.raw(), b.raw(), _CMP_LT_OQ));
}
HYPERLZ_AVX512 inline int less_bits(const floats_512& a, const floats_512& b) {
  return _mm512_cmp_ps_mask(a.raw(), b.raw(), _CMP_LT_OQ);
}
#endif

/// One number for each point of a bundle, in several registers so that their chains of latency overlap.
template <std::floating_point Real, std::size_t Bytes>
struct bundle_packet {  // NOLINT(*-special-member-functions): a move is a copy
  using part = simd<Real, Bytes>;
  static constexpr std::size_t parts = host_bundle_width / part::size;

  std::array<part, parts> part_at;

  // Written out, because nvcc would take implicit members to be for kernels too.
  // NOLINTBEGIN(modernize-use-equals-default,*-member-init,*-unhandled-self-assignment)
  HYPERLZ_INLINE bundle_packet() {}
  HYPERLZ_INLINE bundle_packet(const bundle_packet& other) { *this = other; }
  HYPERLZ_INLINE bundle_packet& operator=(const bundle_packet& other) {
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) part_at[i] = other.part_at[i];
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default,*-member-init,*-unhandled-self-assignment)

  HYPERLZ_INLINE bundle_packet(Real value) {
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) fill_register(part_at[i], value);
  }

  HYPERLZ_INLINE friend bundle_packet operator+(const bundle_packet& a, const bundle_packet& b) {
    bundle_packet result;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) result.part_at[i].raw() = a.part_at[i].raw() + b.part_at[i].raw();
    return result;
  }
  HYPERLZ_INLINE friend bundle_packet operator-(const bundle_packet& a, const bundle_packet& b) {
    bundle_packet result;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) result.part_at[i].raw() = a.part_at[i].raw() - b.part_at[i].raw();
    return result;
  }
  HYPERLZ_INLINE friend bundle_packet operator*(const bundle_packet& a, const bundle_packet& b) {
    bundle_packet result;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) result.part_at[i].raw() = a.part_at[i].raw() * b.part_at[i].raw();
    return result;
  }
  HYPERLZ_INLINE friend bundle_packet if_less(const bundle_packet& a, const bundle_packet& b, const bundle_packet& yes,
                                              const bundle_packet& no) {
    bundle_packet result;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i)
      choose_if_less(result.part_at[i], a.part_at[i], b.part_at[i], yes.part_at[i], no.part_at[i]);
    return result;
  }
  HYPERLZ_INLINE friend bundle_packet lesser(const bundle_packet& a, const bundle_packet& b) {
    return if_less(b, a, b, a);
  }
  HYPERLZ_INLINE friend bundle_packet greater(const bundle_packet& a, const bundle_packet& b) {
    return if_less(a, b, b, a);
  }
};

/// Works on a bundle with one core's vector registers. `warp_ops` is its counterpart on a GPU.
template <std::floating_point Real, std::size_t Bytes>
struct simd_ops {
  using real = Real;
  using packet = bundle_packet<Real, Bytes>;
  using part = simd<Real, Bytes>;
  static constexpr std::uint32_t width = host_bundle_width;
  static constexpr std::uint32_t centres_at_once = Bytes == 16 ? 1 : Bytes / 8;

  HYPERLZ_INLINE static packet fill(Real value) { return value; }

  HYPERLZ_INLINE static packet load(const Real* from) {
    packet result;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < packet::parts; ++i) result.part_at[i] = part::load(from + i * part::size);
    return result;
  }

  HYPERLZ_INLINE static void store(const packet& values, Real* to) {
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < packet::parts; ++i) values.part_at[i].store(to + i * part::size);
  }

  HYPERLZ_INLINE static Real element(const packet& values, std::uint32_t index) {
    std::array<Real, width> all;  // NOLINT(*-member-init)
    store(values, all.data());
    return all[index];
  }

  /// Calls `visit(index, a, b)` with the values in each of the first `count` elements.
  template <class Visit>
  HYPERLZ_INLINE static void each_element(std::uint32_t count, const packet& a, const packet& b, const Visit& visit) {
    std::array<Real, width> all_a;  // NOLINT(*-member-init)
    std::array<Real, width> all_b;  // NOLINT(*-member-init)
    store(a, all_a.data());
    store(b, all_b.data());
    for (std::uint32_t index = 0; index < count; ++index) visit(index, all_a[index], all_b[index]);
  }

  HYPERLZ_INLINE static packet root(const packet& values) {
    packet result = values;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < packet::parts; ++i) take_root(result.part_at[i]);
    return result;
  }

  HYPERLZ_INLINE static packet ratio(const packet& above, const packet& below) {
    packet result = above;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < packet::parts; ++i) result.part_at[i].raw() /= below.part_at[i].raw();
    return result;
  }

  /// One bit an element.
  HYPERLZ_INLINE static std::uint32_t where_less(const packet& a, const packet& b) {
    std::uint32_t bits = 0;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < packet::parts; ++i)
      bits |= static_cast<std::uint32_t>(less_bits(a.part_at[i], b.part_at[i])) << (i * part::size);
    return bits;
  }

  HYPERLZ_INLINE static Real sum(const packet& values) {
    return fold(values, [](native& total, const native& more) HYPERLZ_INLINE_LAMBDA { total += more; });
  }

  HYPERLZ_INLINE static Real least(const packet& values) {
    return fold(values,
                [](native& low, const native& other) HYPERLZ_INLINE_LAMBDA { low = other < low ? other : low; });
  }

 private:
  using native = typename simd<Real, (Bytes < 32 ? Bytes : 32)>::native;

  template <class Merge>
  HYPERLZ_INLINE static Real fold(const packet& values, const Merge& merge) {
    constexpr std::size_t size = sizeof(native) / sizeof(Real);
    const auto* pieces = reinterpret_cast<const native*>(&values);
    native all = pieces[0];
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < width / size - 1; ++i) merge(all, pieces[i + 1]);
    if constexpr (size == 8) {
      merge(all, native{all[4], all[5], all[6], all[7], all[0], all[1], all[2], all[3]});
      merge(all, native{all[2], all[3], all[0], all[1], all[6], all[7], all[4], all[5]});
      merge(all, native{all[1], all[0], all[3], all[2], all[5], all[4], all[7], all[6]});
    } else if constexpr (size == 4) {
      merge(all, native{all[2], all[3], all[0], all[1]});
      merge(all, native{all[1], all[0], all[3], all[2]});
    } else {
      merge(all, native{all[1], all[0]});
    }
    return all[0];
  }
};

/// For `call_widest`. Passes in double precision are few, and not worth compiling once more.
template <std::floating_point Real>
inline constexpr std::size_t widest_ops = std::same_as<Real, float> ? 64 : 32;

}  // namespace hyperlz::detail
