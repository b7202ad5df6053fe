#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <hyperlz/simd/simd.hpp>

// For code under `call_widest`, where a register's width tells the instructions. GCC splits these operations into
// elements unless the function that asks for them is itself compiled for those.

namespace hyperlz::detail {

template <class T>
HYPERLZ_INLINE void fill_register(simd<T, 16>& out, T value) {
  out = value;
}
template <class T>
HYPERLZ_AVX2 inline void fill_register(simd<T, 32>& out, T value) {
  out.raw() = value - typename simd<T, 32>::native{};
}
template <class T>
HYPERLZ_AVX512 inline void fill_register(simd<T, 64>& out, T value) {
  out.raw() = value - typename simd<T, 64>::native{};
}

template <class Part>
HYPERLZ_INLINE void choose_if_less(Part& out, const Part& a, const Part& b, const Part& yes, const Part& no) {
  out.raw() = a.raw() < b.raw() ? yes.raw() : no.raw();
}
template <class T>
HYPERLZ_AVX512 inline void choose_if_less(simd<T, 64>& out, const simd<T, 64>& a, const simd<T, 64>& b,
                                          const simd<T, 64>& yes, const simd<T, 64>& no) {
  out.raw() = a.raw() < b.raw() ? yes.raw() : no.raw();
}

/// Written with one read of each, which compilers know for a single instruction.
template <bool Higher, class Part>
HYPERLZ_INLINE void keep_extreme(Part& kept, const Part& other) {
  const typename Part::native a = kept.raw();
  const typename Part::native b = other.raw();
  kept.raw() = Higher ? (a < b ? b : a) : (a < b ? a : b);
}
template <bool Higher, class T>
HYPERLZ_AVX512 inline void keep_extreme(simd<T, 64>& kept, const simd<T, 64>& other) {
  const typename simd<T, 64>::native a = kept.raw();
  const typename simd<T, 64>::native b = other.raw();
  kept.raw() = Higher ? (a < b ? b : a) : (a < b ? a : b);
}

HYPERLZ_INLINE bool has_bits(const simd<std::uint64_t, 16>& words) { return (words.raw()[0] | words.raw()[1]) != 0; }
#ifdef __x86_64__
HYPERLZ_AVX2 inline bool has_bits(const simd<std::uint64_t, 32>& words) {
  return _mm256_testz_si256(reinterpret_cast<__m256i>(words.raw()), reinterpret_cast<__m256i>(words.raw())) == 0;
}
HYPERLZ_AVX512 inline bool has_bits(const simd<std::uint64_t, 64>& words) {
  return _mm512_test_epi64_mask(reinterpret_cast<__m512i>(words.raw()), reinterpret_cast<__m512i>(words.raw())) != 0;
}
#endif

template <std::size_t Bytes, class T>
HYPERLZ_INLINE simd<T, Bytes> filled(T value) {
  simd<T, Bytes> result;  // NOLINT(*-member-init)
  fill_register(result, value);
  return result;
}

template <class T, std::size_t Bytes>
HYPERLZ_INLINE simd<T, Bytes> if_less(const simd<T, Bytes>& a, const simd<T, Bytes>& b, const simd<T, Bytes>& yes,
                                      const simd<T, Bytes>& no) {
  simd<T, Bytes> result;  // NOLINT(*-member-init)
  choose_if_less(result, a, b, yes, no);
  return result;
}

template <class T, std::size_t Bytes>
HYPERLZ_INLINE simd<T, Bytes> lower(const simd<T, Bytes>& a, const simd<T, Bytes>& b) {
  simd<T, Bytes> result = a;
  keep_extreme<false>(result, b);
  return result;
}

template <class T, std::size_t Bytes>
HYPERLZ_INLINE simd<T, Bytes> higher(const simd<T, Bytes>& a, const simd<T, Bytes>& b) {
  simd<T, Bytes> result = a;
  keep_extreme<true>(result, b);
  return result;
}

/// Each element changes places with the one that is `D` away. The places are written out, since nvcc drops a pack here.
template <int D, class Part>
HYPERLZ_INLINE void swap_elements(Part& out, const Part& values) {
  const typename Part::native all = values.raw();
  if constexpr (Part::size == 4) {
    out.raw() = __builtin_shufflevector(all, all, D, D ^ 1, D ^ 2, D ^ 3);
  } else if constexpr (Part::size == 8) {
    out.raw() = __builtin_shufflevector(all, all, D, D ^ 1, D ^ 2, D ^ 3, D ^ 4, D ^ 5, D ^ 6, D ^ 7);
  } else {
    static_assert(Part::size == 16);
    out.raw() = __builtin_shufflevector(all, all, D, D ^ 1, D ^ 2, D ^ 3, D ^ 4, D ^ 5, D ^ 6, D ^ 7, D ^ 8, D ^ 9,
                                        D ^ 10, D ^ 11, D ^ 12, D ^ 13, D ^ 14, D ^ 15);
  }
}

/// The least element, in every element.
template <class T, std::size_t Bytes, int Distance = Bytes / sizeof(T) / 2>
HYPERLZ_INLINE simd<T, Bytes> least_element(const simd<T, Bytes>& values) {
  if constexpr (Distance == 0) {
    return values;
  } else {
    simd<T, Bytes> partners;  // NOLINT(*-member-init)
    swap_elements<Distance>(partners, values);
    return least_element<T, Bytes, Distance / 2>(lower(values, partners));
  }
}

}  // namespace hyperlz::detail
