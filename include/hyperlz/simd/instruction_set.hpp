#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace hyperlz::detail {

/// The points that a core takes at once. It is the same for all instructions, so that they share one layout.
inline constexpr std::uint32_t host_bundle_width = 16;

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

}  // namespace hyperlz::detail
