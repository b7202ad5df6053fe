#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/detail/single/single_tuning.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/simd/registers.hpp>
#include <memory>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Parses a short item with no index: the earlier places that still match are a bit set. Place p is bit p / words
/// of word p % words, so that moving all places on by a few symbols is an offset into a symbol's mask.
class short_parse {
 public:
  static constexpr std::size_t max_length = single_tuning::most_bit_set_length;

  // NOLINTNEXTLINE(*-member-init): `write_masks` sets what is read
  explicit short_parse(std::span<const std::uint8_t> text)
      : size_{static_cast<std::uint32_t>(text.size())},
        words_{(size_ / 64 / stride + 1) * stride},
        memory_{std::make_unique_for_overwrite<std::uint64_t[]>(  // NOLINT(*-avoid-c-arrays)
            (std::min<std::size_t>(size_, 256) + 2) * mask_words() + size_ + 2 * std::size_t{words_})} {
    call_tuned([&, this] { write_masks(text); });
  }

  [[nodiscard]] count_t count() {
    return call_widest([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      count_t phrases = 0;
      for (std::uint32_t start = 0; start < size_; ++phrases) start = next_start<Bytes>(start);
      return phrases;
    });
  }

  [[nodiscard]] std::vector<std::uint32_t> phrase_ends() {
    std::vector<std::uint32_t> ends;
    for (std::uint32_t start = 0; start < size_; ends.push_back(start)) start = std::min(size_, next_start<16>(start));
    return ends;
  }

 private:
  /// Symbols are tried this many at a time, which costs less than a branch on each.
  static constexpr std::uint32_t stride = 8;

  [[nodiscard]] std::uint32_t mask_words() const { return words_ + stride; }

  // The memory holds the set being moved, the sets that phrases start from, an empty mask, and the symbols' masks.
  [[nodiscard]] std::uint64_t* moving() const { return memory_.get(); }
  [[nodiscard]] std::uint64_t* places_before(std::uint32_t start) const {
    return moving() + mask_words() + words_ + size_ - start;
  }
  [[nodiscard]] std::uint64_t* masks() const { return places_before(0) + words_; }

  void write_masks(std::span<const std::uint8_t> text) {
    const std::uint32_t words = words_;
    std::uint64_t* all = masks();
    std::array<std::uint16_t, 256> offsets{};
    std::uint32_t used = mask_words();
    std::fill_n(places_before(0), words + used, 0);
    for (std::uint32_t first = 0, row = 0; first < text.size(); first += words, ++row) {
      std::fill_n(places_before(first + words), words, (std::uint64_t{2} << row) - 1);
      const std::span<const std::uint8_t> some = text.subspan(first, std::min<std::size_t>(words, text.size() - first));
      for (std::uint32_t word = 0; word < some.size(); ++word) {
        std::uint16_t& offset = offsets[some[word]];
        if (offset == 0) {
          offset = static_cast<std::uint16_t>(used);
          std::fill_n(all + used, words, 0);
          used += words + stride;
        }
        mask_at_[first + word] = offset;
        all[offset + word] |= std::uint64_t{1} << row;
      }
    }
    std::fill_n(&mask_at_[text.size()], stride, 0);
    for (std::uint64_t* mask = all; mask != all + used; mask += words + stride) {
      for (std::uint32_t word = 0; word < stride; ++word) mask[words + word] = mask[word] >> 1;
    }
  }

  template <std::size_t Bytes>
  HYPERLZ_INLINE std::uint32_t next_start(std::uint32_t start) {
    using part = simd<std::uint64_t, Bytes>;
    const std::uint32_t words = words_;
    const std::uint64_t* all = masks();
    std::uint64_t* moved = moving();
    for (const std::uint64_t* places = places_before(start);; places = moved, start += stride) {
      std::array<part, stride> any;                      // NOLINT(*-member-init): set just below
      std::array<const std::uint64_t*, stride> shifted;  // NOLINT(*-member-init)
      HYPERLZ_UNROLL
      for (std::size_t at = 0; at < stride; ++at) {
        any[at].raw() = typename part::native{};
        shifted[at] = all + mask_at_[start + at] + at;
      }
      for (std::size_t word = words; word != 0;) {
        word -= part::size;
        part alive = part::load(places + word);
        HYPERLZ_UNROLL
        for (std::size_t at = 0; at < stride; ++at) {
          alive = alive & part::load(shifted[at] + word);
          any[at] = any[at] | alive;
        }
        alive.store(moved + word + stride);
      }
      std::uint32_t matched = 0;
      HYPERLZ_UNROLL
      for (const part& each : any) matched += has_bits(each) ? 1U : 0U;
      if (matched < stride) return start + matched + 1;
      for (std::uint32_t word = 0; word < stride; ++word) moved[word] = moved[words + word] << 1;
    }
  }

  std::uint32_t size_;
  std::uint32_t words_;
  std::unique_ptr<std::uint64_t[]> memory_;                 // NOLINT(*-avoid-c-arrays)
  std::array<std::uint16_t, max_length + stride> mask_at_;  ///< By place
};

}  // namespace hyperlz::detail
