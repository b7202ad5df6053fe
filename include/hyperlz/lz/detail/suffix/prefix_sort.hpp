#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Sorts words by their bits from `lowest_bit` up. `spare` is at least as long as `words`.
inline void radix_sort(std::span<std::uint64_t> words, std::span<std::uint64_t> spare, std::uint32_t lowest_bit) {
  if (words.size() < 256) {
    std::ranges::sort(words);
    return;
  }
  constexpr std::uint32_t widest_digit = 11;
  const std::uint32_t digit_bits = words.size() < 4096 ? 8 : widest_digit;
  const std::uint64_t digit_mask = (1U << digit_bits) - 1;
  std::span<std::uint64_t> from = words;
  std::span<std::uint64_t> to = spare.first(words.size());
  std::array<std::uint32_t, 1U << widest_digit> counts;  // NOLINT(*-member-init): each pass clears what it uses
  const std::span starts{counts.data(), digit_mask + 1};
  for (std::uint32_t shift = lowest_bit; shift < 64; shift += digit_bits) {
    std::ranges::fill(starts, 0);
    for (const std::uint64_t word : from) ++starts[(word >> shift) & digit_mask];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const std::uint64_t word : from) to[starts[(word >> shift) & digit_mask]++] = word;
    std::swap(from, to);
  }
  if (from.data() != words.data()) std::ranges::copy(from, words.begin());
}

/// Whether a third of the suffixes repeat the first two words of another. The sample is picked by content,
/// so that it holds one in 128 of the distinct ones however often each repeats.
inline bool has_long_repeats(const packed_sequence& text, std::span<const std::uint32_t> suffixes) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;
  std::vector<std::uint64_t> sample;
  for (const std::uint32_t position : suffixes) {
    const std::uint64_t last = text.window(std::min(position + text.format.per_word(), text.size()));
    const std::uint64_t hash = ((text.window(position) * odd >> 7) + last) * odd;
    if (hash >> 57 == 0) sample.push_back(hash);
  }
  std::ranges::sort(std::span{sample});  // each further kind of sort lengthens users' builds
  const auto distinct = static_cast<std::size_t>(std::unique(sample.begin(), sample.end()) - sample.begin());
  return distinct * 128 < suffixes.size() * 2 / 3;
}

/// Sorts suffixes by as many of their symbols as fit a word beside the position, then ties by the next
/// symbols, and so on. That beats induction unless repeats are long, so past a budget linear in the number
/// of suffixes it returns false and leaves them as they were.
inline bool try_sort_by_prefixes(const packed_sequence& text, std::span<std::uint32_t> suffixes) {
  struct tie {
    std::span<std::uint64_t> words;
    std::uint32_t depth;
  };
  const std::uint32_t key_symbols = text.format.symbols_in(64 - bits_for(text.size()));
  const std::uint32_t lowest_bit = 64 - key_symbols * text.format.bits();
  const std::uint64_t key_mask = top_bits(64 - lowest_bit);
  const auto position_of = [&](std::uint64_t word) { return static_cast<std::uint32_t>(word & ~key_mask); };

  if (suffixes.size() > 4096 && has_long_repeats(text, suffixes)) return false;
  buffer<std::uint64_t> words(suffixes.begin(), suffixes.end());
  buffer<std::uint64_t> spare(suffixes.size());
  std::size_t budget = 4 * suffixes.size();
  for (std::vector<tie> ties{{words, 0}}; !ties.empty();) {
    const tie tied = ties.back();
    ties.pop_back();
    if (tied.words.size() > budget) return false;
    budget -= tied.words.size();

    // A suffix that has ended is a prefix of the rest, and the shortest comes first.
    std::size_t ended = 0;
    for (std::uint64_t& word : tied.words) {
      const std::uint32_t position = position_of(word);
      if (position + tied.depth < text.size()) {
        word = (text.window(position + tied.depth) & key_mask) | position;
      } else {
        word = position;
        std::swap(word, tied.words[ended++]);
      }
    }
    std::ranges::sort(tied.words.first(ended));
    std::ranges::reverse(tied.words.first(ended));  // a descending sort would be one more to compile
    const std::span<std::uint64_t> rest = tied.words.subspan(ended);
    radix_sort(rest, spare, lowest_bit);
    for (std::size_t begin = 0, end = 1; begin < rest.size(); begin = end++) {
      while (end < rest.size() && ((rest[begin] ^ rest[end]) & key_mask) == 0) ++end;
      if (end - begin > 1) ties.push_back({rest.subspan(begin, end - begin), tied.depth + key_symbols});
    }
  }
  std::ranges::transform(words, suffixes.begin(), position_of);
  return true;
}

}  // namespace hyperlz::detail
