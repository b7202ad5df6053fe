#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace hyperlz::detail {

/// Each way to parse an item gets about the time that the next would take. Allowances are in probes of a word.
struct single_tuning {
  /// A bit set's time is quadratic, and about equals that of chains here.
  static constexpr std::size_t most_bit_set_length = 4096;

  /// Chains lengthen in step with the position, so their allowance grows with its square. A long item's is smaller,
  /// because its probes miss the cache.
  struct chain_allowance {
    std::int32_t at_first;
    double per_place;
    double per_square;
  };

  static chain_allowance for_chains(std::uint32_t length, std::uint32_t per_word) {
    const double places = std::max(length, 1U);
    const double share = std::min(1.0, std::sqrt(0x1p20 / places));
    return {static_cast<std::int32_t>(4096 + length / per_word / 4), 0.2 * share + 1.0 / per_word,
            0.5 * share / places};
  }

  /// Enough to read periodic text once, and little beside a sort.
  static constexpr std::int32_t for_direct_search(std::uint32_t length, std::uint32_t per_word) {
    return static_cast<std::int32_t>(length / 8 + length / per_word);
  }
};

}  // namespace hyperlz::detail
