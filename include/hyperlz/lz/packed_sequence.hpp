#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>

namespace hyperlz {

/// How symbols lie in a 64-bit word: in fields of equal width, the first at the top. Comparing two words
/// then compares up to 64 symbols, and the leading zeros of their XOR give the length of the match.
class packing {
 public:
  packing() = default;
  explicit packing(std::uint64_t alphabet_size)
      : bits_{detail::bits_for(detail::greater<std::uint64_t>(alphabet_size, 2) - 1)},
        per_word_{64 / bits_},
        reciprocal_{(1U << 16) / bits_ + 1} {
    for (std::uint32_t field = 1; field <= per_word_; ++field) ones_ |= std::uint64_t{1} << (64 - field * bits_);
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t bits() const { return bits_; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t per_word() const { return per_word_; }

  /// The whole symbols in up to 128 bits.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t symbols_in(std::uint32_t bit_count) const {
    return (bit_count * reciprocal_) >> 16;
  }

  /// The index of the first field with a bit set. `word` must not be 0.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t first_set(std::uint64_t word) const {
    return symbols_in(detail::leading_zeros(word));
  }

  /// A mask of the first `count` fields, or of all whole fields if there are fewer. `count` is at least 1.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t first_fields(std::uint32_t count) const {
    return detail::top_bits(detail::lesser(count, per_word_) * bits_);
  }

  /// `symbol` in every field.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t repeat(std::uint32_t symbol) const { return symbol * ones_; }

  /// The top bit of each field that is 0.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t zero_fields(std::uint64_t word) const {
    const std::uint64_t tops = ones_ << (bits_ - 1);
    const std::uint64_t rests = tops - ones_;
    return ~(((word & rests) + rests) | word) & tops;
  }

  /// The words that hold `length` symbols, and the zeros after them that make any window readable.
  [[nodiscard]] std::size_t words_for(std::size_t length) const { return length * bits_ / 64 + 2; }

 private:
  std::uint32_t bits_ = 0;
  std::uint32_t per_word_ = 0;
  std::uint32_t reciprocal_ = 0;
  std::uint64_t ones_ = 0;
};

/// A view of one item, its symbols renamed to 0, 1, 2, ... and packed. Renaming changes no LZ76 count.
struct packed_sequence {
  const std::uint64_t* words = nullptr;
  std::uint32_t length = 0;
  packing format;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t size() const { return length; }

  /// The 64 bits that start at `position`, which may equal `size()`. Past the end they are zeros.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t window(std::uint32_t position) const {
    const std::uint64_t bit = std::uint64_t{position} * format.bits();
    return detail::bits_from(words + bit / 64, bit % 64);
  }

  HYPERLZ_HOST_DEVICE std::uint32_t operator[](std::uint32_t position) const {
    return static_cast<std::uint32_t>(window(position) >> (64 - format.bits()));
  }
};

}  // namespace hyperlz
