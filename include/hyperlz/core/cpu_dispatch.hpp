#pragma once

#ifdef __x86_64__
#include <immintrin.h>
/// Compiles one function for AVX2 without a `-march` flag. Call it only if `has_avx2()`.
#define HYPERLZ_AVX2 __attribute__((target("avx2,bmi,bmi2,fma,lzcnt")))
#else
#define HYPERLZ_AVX2
#endif

namespace hyperlz::detail {

inline bool has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

template <class Body>
HYPERLZ_AVX2 __attribute__((flatten)) auto call_with_avx2(const Body& body) {
  return body();
}

/// Calls `body`, compiled with all that it calls for the best instructions that this processor has.
template <class Body>
auto call_tuned(const Body& body) {
  return has_avx2() ? call_with_avx2(body) : body();
}

}  // namespace hyperlz::detail
