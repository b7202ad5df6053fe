#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/cpu_dispatch.hpp>
#include <hyperlz/core/simd.hpp>
#include <hyperlz/lz/detail/earlier_neighbors.hpp>
#include <hyperlz/lz/detail/suffix_sort.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <vector>

// The parse of one item by itself, which needs matches only where phrases start.
namespace hyperlz::detail {

/// Keeps the set of earlier starts that still match as a bit set, in `Blocks` registers: no index is needed.
/// Start s is bit s / words of word s % words. Moving all starts on by one symbol is then a rotation of the
/// words, which is an offset into a symbol's mask stored twice over.
template <std::uint32_t Blocks>
void parse_with_bit_sets(const packed_sequence text, std::size_t alphabet_size, std::vector<std::uint32_t>& ends) {
  using lanes = simd<std::uint64_t>;
  using block = lanes::native;
  constexpr std::uint32_t words = 4 * Blocks;
  if constexpr (Blocks > 1) {
    if (text.size() <= 32 * words) return parse_with_bit_sets<Blocks / 2>(text, alphabet_size, ends);
  }
  // One more mask, which is empty, stands for what follows the end.
  std::vector<std::uint64_t> masks((alphabet_size + 1) * 2 * words);
  std::array<std::uint32_t, 64 * words + 1> mask_at;  // NOLINT(*-member-init): written before it is read
  const std::uint32_t bits = text.format.bits();
  for (std::uint32_t position = 0; position < text.size();) {
    const std::uint32_t end = std::min(position + text.format.per_word(), text.size());
    for (std::uint64_t window = text.window(position); position < end; ++position, window <<= bits) {
      mask_at[position] = 2 * words * static_cast<std::uint32_t>(window >> (64 - bits));
      masks[mask_at[position] + position % words] |= std::uint64_t{1} << (position / words);
    }
  }
  mask_at[text.size()] = static_cast<std::uint32_t>(alphabet_size * 2 * words);
  for (std::uint64_t* mask = masks.data(); mask != &masks[mask_at[text.size()]]; mask += 2 * words) {
    unrolled<Blocks>([&](std::size_t part) { (lanes::load(mask + 4 * part) >> 1).store(mask + words + 4 * part); });
  }

  ends.reserve(text.size());
  for (std::uint32_t start = 0; start < text.size(); ends.push_back(start)) {
    std::array<lanes, Blocks> alive;  // NOLINT(*-member-init): set just below
    const block bit = block{} + (std::uint64_t{1} << (start / words));
    unrolled<Blocks>([&](std::size_t part) {
      const block is_earlier = (block{0, 1, 2, 3} + 4 * part - start % words) >> 63;
      alive[part].raw() = (bit << is_earlier) - 1;
    });
    for (std::uint32_t length = 0;; ++length) {
      const std::uint64_t* mask = &masks[mask_at[start++] + length % words];
      block any{};
      unrolled<Blocks>([&](std::size_t part) {
        any |= alive[part].raw() &= lanes::load(mask + 4 * part).raw() >> (length / words);
      });
      any |= block{any[2], any[3], any[0], any[1]};
      if ((any[0] | any[1]) == 0) break;
    }
    start = std::min(start, text.size());
  }
}

/// Searches the history directly for as long as that stays cheap, which for periodic text is to the end.
inline void parse_without_index(const packed_sequence text, std::vector<std::uint32_t>& ends) {
  impatient_thread alone{static_cast<std::int32_t>(text.size() / 8 + text.size() / text.format.per_word())};
  for (std::uint32_t start = 0; start < text.size(); ends.push_back(start)) {
    const std::uint32_t copied = longest_match_among(alone, text, start, 0, start, 0);
    if (alone.gave_up()) return;
    start = std::min(start + copied + 1, text.size());
  }
}

/// Goes on from the last of `ends`.
inline void parse_with_suffix_array(const packed_sequence text, std::vector<std::uint32_t>& ends) {
  std::uint32_t start = ends.empty() ? 0 : ends.back();
  if (start == text.size()) return;
  const buffer<earlier_neighbors> neighbors = find_earlier_neighbors(sort_suffixes(text));
  for (one_thread alone; start < text.size(); ends.push_back(start)) {
    const std::uint32_t copied = std::max(common_prefix(alone, text, neighbors[start].below, text, start),
                                          common_prefix(alone, text, neighbors[start].above, text, start));
    start = std::min(start + copied + 1, text.size());
  }
}

/// Where each phrase ends.
inline std::vector<std::uint32_t> phrase_ends(const packed_sequence& text, std::size_t alphabet_size) {
  constexpr std::uint32_t most_blocks = 16;
  std::vector<std::uint32_t> ends;
  call_tuned([&] {
    if (text.size() <= 256 * most_blocks && alphabet_size <= 256) {
      parse_with_bit_sets<most_blocks>(text, alphabet_size, ends);
    } else {
      parse_without_index(text, ends);
      parse_with_suffix_array(text, ends);
    }
  });
  return ends;
}

}  // namespace hyperlz::detail
