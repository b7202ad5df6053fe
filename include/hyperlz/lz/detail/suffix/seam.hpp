#pragma once

#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/text/matching.hpp>

// A phrase of XY may copy from near the end of X and on into Y, which neither item's index knows of.
namespace hyperlz::detail {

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
