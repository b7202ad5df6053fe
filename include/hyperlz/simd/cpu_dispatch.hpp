#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>
#include <utility>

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

enum class instruction_set : std::uint8_t { portable, avx2, avx512 };

inline instruction_set best_instructions() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
    const bool is_wide =
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return is_wide ? instruction_set::avx512 : instruction_set::avx2;
  }
#endif
  return instruction_set::portable;
}

/// This thread's: the best, unless an `instruction_scope` has lowered it.
inline instruction_set& instructions_in_use() {
  thread_local instruction_set in_use = best_instructions();
  return in_use;
}

/// Holds this thread to an older processor's instructions, which round differently, until the scope ends.
class instruction_scope {
 public:
  explicit instruction_scope(instruction_set most)
      : before_{std::exchange(instructions_in_use(), std::min(most, instructions_in_use()))} {}
  instruction_scope(const instruction_scope&) = delete;
  instruction_scope& operator=(const instruction_scope&) = delete;
  instruction_scope(instruction_scope&&) = delete;
  instruction_scope& operator=(instruction_scope&&) = delete;
  ~instruction_scope() { instructions_in_use() = before_; }

 private:
  instruction_set before_;
};

inline bool has_avx2() { return instructions_in_use() >= instruction_set::avx2; }
inline bool has_avx512() { return instructions_in_use() >= instruction_set::avx512; }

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
