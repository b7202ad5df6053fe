#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>

// Kernels cannot call <algorithm> or <bit> without --expt-relaxed-constexpr, so these stand in.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

template <std::totally_ordered T>
HYPERLZ_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <std::totally_ordered T>
HYPERLZ_HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <std::unsigned_integral T>
HYPERLZ_HOST_DEVICE constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

/// Calls `body(0)` to `body(Count - 1)` with no loop. No unrolling pragma suits all three compilers.
template <std::size_t Count, std::invocable<std::size_t> Body>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void unrolled(const Body& body) {
  if constexpr (Count != 0) {
    unrolled<Count - 1>(body);
    body(Count - 1);
  }
}

/// `word` must not be 0.
HYPERLZ_HOST_DEVICE inline std::uint32_t leading_zeros(std::uint64_t word) {
  return static_cast<std::uint32_t>(__builtin_clzll(word));
}

HYPERLZ_HOST_DEVICE inline std::uint32_t bits_for(std::uint64_t value) {
  return value == 0 ? 0 : 64 - leading_zeros(value);
}

/// A word whose top `count` bits are set, for `count` in [1, 64].
HYPERLZ_HOST_DEVICE constexpr std::uint64_t top_bits(std::uint32_t count) { return ~std::uint64_t{0} << (64 - count); }

/// The 64 bits that start `skipped` below the top of `words[0]`.
HYPERLZ_HOST_DEVICE inline std::uint64_t bits_from(const std::uint64_t* words, std::uint64_t skipped) {
  return (words[0] << skipped) | (words[1] >> 1 >> (63 - skipped));
}

/// The first index in [begin, end) at which `is_before` is false; it must be true only on a prefix.
template <std::unsigned_integral Index, std::predicate<Index> Predicate>
HYPERLZ_HOST_DEVICE Index partition_index(Index begin, Index end, Predicate is_before) {
  while (begin < end) {
    const Index middle = begin + (end - begin) / 2;
    const bool before = is_before(middle);
    begin = before ? middle + 1 : begin;
    end = before ? end : middle;
  }
  return begin;
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
