#pragma once

#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/matching.hpp>

// A phrase of XY may copy from near the end of X and on into Y, which neither item's index knows of.
namespace hyperlz::detail {

/// The longest match of text[phrase..] that starts in [start, end), or `longest` if none beats that.
///
/// Two matches of like length that overlap by most of it lie in a periodic run. A start inside the run
/// matches until either the run or the phrase breaks the period, so only the start for which both break at
/// once can do better. Skipping the rest bounds the time by O(n log n), where trying all would be O(n²).
template <finder Finder>
HYPERLZ_HOST_DEVICE std::uint32_t longest_match_among(Finder& team, const joined_sequence& text, std::uint32_t phrase,
                                                      std::uint32_t start, std::uint32_t end, std::uint32_t longest) {
  const std::uint64_t head = text.window(phrase);
  std::uint32_t last_of_scale[32];  // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
  std::uint32_t scales_seen = 0;
  while (phrase + longest < text.size()) {
    const std::uint64_t needed = text.format.first_fields(longest + 1);
    start = team.find(start, end, 1, [&](std::uint32_t at) { return ((text.window(at) ^ head) & needed) == 0; });
    if (start >= end) break;
    const std::uint32_t length = common_prefix(team, text, start, text, phrase);
    longest = greater(longest, length);

    const std::uint32_t scale = bits_for(length / 2);
    const std::uint32_t period = (scales_seen >> scale & 1) != 0 ? start - last_of_scale[scale] : length + 1;
    last_of_scale[scale] = start;
    scales_seen |= 1U << scale;
    if (period > length / 4) {
      ++start;
      continue;
    }
    const std::uint32_t run = common_prefix(team, text, start - period, text, start, {.most = end - start + length});
    if (run > length && start + run - length < end) {
      longest = greater(longest, common_prefix(team, text, start + run - length, text, phrase));
    }
    start += run - period + 1;
  }
  return longest;
}

/// The word on either side of the seam. It settles nearly all phrases without a read of memory.
class seam_words {
 public:
  seam_words() = default;
  HYPERLZ_HOST_DEVICE seam_words(const packed_sequence& x, const packed_sequence& y) : head_{y.window(0)} {
    const packing& format = x.format;
    const std::uint32_t length = lesser(x.size(), format.per_word());
    if (length != 0) tail_ = x.window(x.size() - length) >> (64 - length * format.bits());
    x_last_ = format.repeat(length > 0 ? x[x.size() - 1] : 0);
    x_second_last_ = format.repeat(length > 1 ? x[x.size() - 2] : 0);
    y_first_ = format.repeat(y[0]);
    y_second_ = format.repeat(y.size() > 1 ? y[1] : 0);
  }

  /// The longest match of `window` that takes 1 to `most_in_x` symbols from X, or `longest` if none beats
  /// that. `most_in_x` is less than a word's symbols. A match of the whole window gives `unsettled`.
  [[nodiscard]] HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t longest_match(const packing& format,
                                                                               std::uint64_t window,
                                                                               std::uint32_t most_in_x,
                                                                               std::uint32_t longest) const {
    const std::uint32_t bits = format.bits();
    // Field k is 0 if the window has the two symbols on each side of the seam around its k-th.
    const std::uint64_t mismatch = ((window ^ x_second_last_) >> bits >> bits) | ((window ^ x_last_) >> bits) |
                                   (window ^ y_first_) |
                                   (((window ^ y_second_) & format.first_fields(longest + 1)) << bits);
    std::uint64_t splits = format.zero_fields(mismatch) & format.first_fields(most_in_x + 1) & ~top_bits(1);
    for (; splits != 0; splits &= splits - 1) {
      const std::uint32_t bits_in_x = leading_zeros(splits & (0 - splits));
      const std::uint64_t difference = window ^ ((tail_ << (64 - bits_in_x)) | (head_ >> bits_in_x));
      if (difference == 0) return unsettled;
      longest = greater(longest, format.first_set(difference));
    }
    return longest;
  }

  static constexpr std::uint32_t unsettled = ~std::uint32_t{0};

 private:
  std::uint64_t tail_ = 0;  // aligned to the low end
  std::uint64_t head_ = 0;
  std::uint64_t x_second_last_ = 0;
  std::uint64_t x_last_ = 0;
  std::uint64_t y_first_ = 0;
  std::uint64_t y_second_ = 0;
};

}  // namespace hyperlz::detail
