#pragma once

#include <cstdint>
#include <cstring>
#include <hyperlz/core/config.hpp>

namespace hyperlz {
namespace detail {

template <class To, class From>
  requires(sizeof(To) == sizeof(From))
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE To same_bits(From value) {
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

}  // namespace detail

/// The bits of an IEEE half-precision number, which C++20 has no type for.
struct float16 {
  std::uint16_t bits;

  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE explicit operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    // Masks, not branches, so that a loop over these becomes vector instructions.
    const std::uint32_t size = (bits & 0x7fffU) << 13;
    const std::uint32_t if_subnormal = 0U - static_cast<std::uint32_t>(size < (1U << 23));
    const std::uint32_t if_special = 0U - static_cast<std::uint32_t>(size >= (31U << 23));
    const std::uint32_t widened = size + (112U << 23) + (if_special & (112U << 23)) + (if_subnormal & (1U << 23));
    const float value = detail::same_bits<float>(widened) - detail::same_bits<float>(if_subnormal & (113U << 23));
    return detail::same_bits<float>(detail::same_bits<std::uint32_t>(value) | (bits & 0x8000U) << 16);
#endif
  }
};

/// The upper half of a `float`.
struct bfloat16 {
  std::uint16_t bits;

  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE explicit operator float() const {
    return detail::same_bits<float>(std::uint32_t{bits} << 16);
  }
};

}  // namespace hyperlz
