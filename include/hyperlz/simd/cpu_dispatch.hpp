#pragma once

#include <cstddef>
#include <hyperlz/core/config.hpp>
#include <hyperlz/simd/instruction_set.hpp>

#ifdef __x86_64__
#include <immintrin.h>
/// Compiles one function for AVX2 without a `-march` flag. Call it only if `has_avx2()`.
#define HYPERLZ_AVX2 __attribute__((target("avx2,bmi,bmi2,fma,lzcnt")))
#define HYPERLZ_AVX512 __attribute__((target("avx2,bmi,bmi2,fma,lzcnt,avx512f,avx512bw,avx512dq,avx512vl")))
#else
#define HYPERLZ_AVX2
#define HYPERLZ_AVX512
#endif

namespace hyperlz::detail {

template <class Body>
HYPERLZ_AVX2 __attribute__((flatten)) auto call_with_avx2(const Body& body) {
  return body();
}

// A layer of forced inlining is one more copy of the body to compile, so these call it directly.
template <class Body>
HYPERLZ_AVX2 __attribute__((flatten)) auto call_32_bytes_wide(const Body& body) {
  return body.template operator()<32>();
}

template <class Body>
HYPERLZ_AVX512 __attribute__((flatten)) auto call_64_bytes_wide(const Body& body) {
  return body.template operator()<64>();
}

/// Calls `body`, compiled with all that it calls for AVX2 if this processor has that.
template <class Body>
auto call_tuned(const Body& body) {
  return has_avx2() ? call_with_avx2(body) : body();
}

/// Calls `body<Bytes>()` with the width of the widest registers up to `MostBytes`, and compiled for them.
template <std::size_t MostBytes = 64, class Body>
auto call_widest(const Body& body) {
#ifdef __x86_64__
  if constexpr (MostBytes >= 64) {
    if (has_avx512()) return call_64_bytes_wide(body);
  }
  if (has_avx2()) return call_32_bytes_wide(body);
#endif
  return body.template operator()<16>();
}

}  // namespace hyperlz::detail
