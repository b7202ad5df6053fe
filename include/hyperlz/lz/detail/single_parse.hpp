#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/cpu_dispatch.hpp>
#include <hyperlz/lz/detail/earlier_neighbors.hpp>
#include <hyperlz/lz/detail/suffix_sort.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <vector>

// The parse of one item by itself, which needs matches only where phrases start.
namespace hyperlz::detail {

inline constexpr std::uint32_t longest_for_bit_sets = 8192;

/// Keeps the set of earlier starts that still match as a bit set: 64 starts an operation, and no index.
/// Start s is bit s / words of word s % words. Moving all starts on by one symbol is then a rotation of the
/// words, which is an offset into a symbol's mask stored twice over.
template <std::invocable<std::uint32_t> OnPhrase>
void parse_with_bit_sets(const packed_sequence& text, OnPhrase on_phrase) {
  using block = std::uint64_t __attribute__((vector_size(32), aligned(8), may_alias));
  const std::uint32_t words = 4 * divide_up(text.size() + 1, 256U);
  std::vector<std::uint64_t> masks(std::size_t{2} * words << text.format.bits());
  buffer<std::uint8_t> symbols(text.size());
  for (std::uint32_t position = 0, word = 0, bit = 0; position < text.size(); ++position) {
    symbols[position] = static_cast<std::uint8_t>(text[position]);
    masks[2 * words * symbols[position] + word] |= std::uint64_t{1} << bit;
    if (++word == words) word = 0, ++bit;
  }
  for (std::size_t mask = 0; mask < masks.size(); mask += std::size_t{2} * words) {
    for (std::size_t word = mask; word < mask + words; ++word) masks[word + words] = masks[word] >> 1;
  }

  constexpr std::size_t most_words = longest_for_bit_sets / 64 + 4;
  std::array<std::uint64_t, most_words> history;  // NOLINT(*-member-init): only `words` of them are used
  std::array<std::uint64_t, most_words> alive;    // NOLINT(*-member-init)
  std::fill_n(history.begin(), words, 0);
  for (std::uint32_t position = 0, history_word = 0, history_bit = 0; position < text.size();) {
    const std::uint32_t start = position;
    const std::uint64_t* from = history.data();
    for (std::uint32_t rotation = 0, shift = 0; position < text.size(); from = alive.data()) {
      const std::uint64_t* mask = &masks[2 * words * symbols[position++] + rotation];
      block any{};
      for (std::uint32_t word = 0; word < words; word += 4) {
        const block kept =
            *reinterpret_cast<const block*>(from + word) & (*reinterpret_cast<const block*>(mask + word) >> shift);
        *reinterpret_cast<block*>(&alive[word]) = kept;
        any |= kept;
      }
      if ((any[0] | any[1] | any[2] | any[3]) == 0) break;
      if (++rotation == words) rotation = 0, ++shift;
    }
    on_phrase(position);
    for (std::uint32_t added = start; added < position; ++added) {
      history[history_word] |= std::uint64_t{1} << history_bit;
      if (++history_word == words) history_word = 0, ++history_bit;
    }
  }
}

template <std::invocable<std::uint32_t> OnPhrase>
void parse_with_suffix_array(const packed_sequence& text, OnPhrase on_phrase) {
  const buffer<earlier_neighbors> neighbors = find_earlier_neighbors(sort_suffixes(text));
  one_thread alone;
  for (std::uint32_t start = 0; start < text.size();) {
    const std::uint32_t copied = std::max(common_prefix(alone, text, neighbors[start].below, text, start),
                                          common_prefix(alone, text, neighbors[start].above, text, start));
    start = std::min(start + copied + 1, text.size());
    on_phrase(start);
  }
}

/// Calls `on_phrase(end)` for each phrase in order.
template <std::invocable<std::uint32_t> OnPhrase>
void parse_alone(const packed_sequence& text, OnPhrase on_phrase) {
  call_tuned([&] {
    if (text.size() <= longest_for_bit_sets && text.format.bits() <= 8) {
      parse_with_bit_sets(packed_sequence{text}, on_phrase);
    } else {
      parse_with_suffix_array(packed_sequence{text}, on_phrase);
    }
  });
}

}  // namespace hyperlz::detail
