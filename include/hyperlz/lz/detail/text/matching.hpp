#pragma once

#include <concepts>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/packed_sequence.hpp>

namespace hyperlz::detail {

template <class T>
concept packed_text = requires(const T& text, std::uint32_t position) {
  { text.format } -> std::convertible_to<packing>;
  { text.size() } -> std::same_as<std::uint32_t>;
  { text.window(position) } -> std::same_as<std::uint64_t>;
};

/// XY, read in place.
struct joined_sequence {
  const std::uint64_t* x_words;
  const std::uint64_t* y_words;
  std::uint32_t seam;
  std::uint32_t length;
  packing format;

  HYPERLZ_HOST_DEVICE joined_sequence(const packed_sequence& x, const packed_sequence& y)
      : x_words{x.words}, y_words{y.words}, seam{x.size()}, length{x.size() + y.size()}, format{x.format} {}

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t size() const { return length; }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t window(std::uint32_t position) const {
    if (position >= seam) return packed_sequence{y_words, length - seam, format}.window(position - seam);
    const std::uint64_t bits_in_x = std::uint64_t{seam - position} * format.bits();
    const std::uint64_t from_x = packed_sequence{x_words, seam, format}.window(position);
    return bits_in_x < 64 ? from_x | (y_words[0] >> bits_in_x) : from_x;
  }
};

/// Who does a linear search: one thread, or a warp in step. `find(begin, end, step, is_hit)` returns the
/// first of begin, begin + step, ... that is a hit, or a value of at least `end`.
template <class T>
concept finder = requires(T& threads, std::uint32_t bound, bool (*is_hit)(std::uint32_t)) {
  { threads.find(bound, bound, bound, is_hit) } -> std::same_as<std::uint32_t>;
};

struct one_thread {
  template <std::predicate<std::uint32_t> Predicate>
  HYPERLZ_HOST_DEVICE static std::uint32_t find(std::uint32_t begin, std::uint32_t end, std::uint32_t step,
                                                Predicate is_hit) {
    while (begin < end && !is_hit(begin)) begin += step;
    return begin;
  }
};

/// One thread that stops after a number of probes in all. Results are then in range but meaningless.
struct impatient_thread {
  std::int32_t probes_left;

  template <std::predicate<std::uint32_t> Predicate>
  HYPERLZ_HOST_DEVICE std::uint32_t find(std::uint32_t begin, std::uint32_t end, std::uint32_t step, Predicate is_hit) {
    for (; begin < end; begin += step) {
      if (--probes_left < 0) return end;
      if (is_hit(begin)) break;
    }
    return begin;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE bool gave_up() const { return probes_left < 0; }
};

/// What is already known of a common prefix, and how much of it is of interest.
struct length_bounds {
  std::uint32_t known = 0;
  std::uint32_t most = ~std::uint32_t{0};
};

/// The symbols of a text from `position` on, as far as they lie in one item.
struct item_part {
  packed_sequence item;
  std::uint32_t position;
};

HYPERLZ_HOST_DEVICE inline item_part part_at(const packed_sequence& text, std::uint32_t position) {
  return {text, position};
}

HYPERLZ_HOST_DEVICE inline item_part part_at(const joined_sequence& text, std::uint32_t position) {
  if (position < text.seam) return {{text.x_words, text.seam, text.format}, position};
  return {{text.y_words, text.length - text.seam, text.format}, position - text.seam};
}

/// Some of the symbols, up to `most`, that two parts share. It goes by blocks of words, which share their shifts.
template <finder Finder>
HYPERLZ_HOST_DEVICE HYPERLZ_APART std::uint32_t equal_blocks(Finder& threads, const item_part& a, const item_part& b,
                                                             std::uint32_t most) {
  constexpr std::uint32_t words = 8;
  const std::uint32_t bits = a.item.format.bits();
  const std::uint32_t block = 64 * words / bits;
  const std::uint32_t blocks =
      lesser(most, lesser(a.item.size() - a.position, b.item.size() - b.position)) / (block + 1);
  const std::uint32_t equal = threads.find(0, blocks, 1, [&](std::uint32_t number) {
    const std::uint64_t in_a = std::uint64_t{a.position + number * block} * bits;
    const std::uint64_t in_b = std::uint64_t{b.position + number * block} * bits;
    std::uint64_t difference = 0;
    for (std::uint32_t word = 0; word < words; ++word) {
      difference |=
          bits_from(a.item.words + in_a / 64 + word, in_a % 64) ^ bits_from(b.item.words + in_b / 64 + word, in_b % 64);
    }
    return difference != 0;
  });
  return lesser(equal, blocks) * block;
}

/// The length of the common prefix of a[i..] and b[j..].
template <finder Finder, packed_text A, packed_text B>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t common_prefix(Finder& threads, const A& a, std::uint32_t i, const B& b,
                                                               std::uint32_t j, length_bounds bounds = {}) {
  constexpr bool may_be_long = !std::same_as<Finder, impatient_thread>;
  const std::uint32_t limit = lesser(bounds.most, lesser(a.size() - i, b.size() - j));
  const auto difference = [&](std::uint32_t offset) { return a.window(i + offset) ^ b.window(j + offset); };
  for (std::uint32_t offset = bounds.known;;) {
    const std::uint32_t end = may_be_long ? lesser(limit, offset + 16 * a.format.per_word()) : limit;
    offset = threads.find(offset, end, a.format.per_word(), [&](std::uint32_t at) { return difference(at) != 0; });
    if (offset < end) return lesser(limit, offset + a.format.first_set(difference(offset)));
    if (end == limit) return limit;
    offset = end + equal_blocks(threads, part_at(a, i + end), part_at(b, j + end), limit - end);
  }
}

/// The longest match of text[phrase..] that starts in [start, end), or `longest` if none beats that.
///
/// Two matches of like length that overlap by most of it lie in a periodic run. A start inside the run
/// matches until either the run or the phrase breaks the period, so only the start for which both break at
/// once can do better. Skipping the rest bounds the time by O(n log n), where trying all would be O(n²).
template <finder Finder, packed_text Text>
HYPERLZ_HOST_DEVICE HYPERLZ_APART std::uint32_t longest_match_among(Finder& threads, const Text& text,
                                                                    std::uint32_t phrase, std::uint32_t start,
                                                                    std::uint32_t end, std::uint32_t longest) {
  const std::uint64_t head = text.window(phrase);
  std::uint32_t last_of_scale[32];  // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
  std::uint32_t scales_seen = 0;
  std::uint32_t last_failure = 0;
  std::uint32_t failure_before = 0;
  for (std::uint32_t tried = 0; phrase + longest < text.size(); ++tried) {
    const std::uint64_t needed = text.format.first_fields(longest + 1);
    // Once no long run has turned up for a while, a start must also match where others have failed.
    const auto agrees = [&](std::uint32_t at, std::uint32_t offset) {
      return ((text.window(at + offset) ^ text.window(phrase + offset)) & text.format.first_fields(1)) == 0;
    };
    start = threads.find(start, end, 1, [&](std::uint32_t at) {
      return ((text.window(at) ^ head) & needed) == 0 &&
             (tried < 16 || (agrees(at, last_failure) && agrees(at, failure_before)));
    });
    if (start >= end) break;
    const std::uint32_t length = common_prefix(threads, text, start, text, phrase);
    longest = greater(longest, length);

    failure_before = last_failure;
    last_failure = length;
    const std::uint32_t scale = bits_for(length / 2);
    const std::uint32_t period = (scales_seen >> scale & 1) != 0 ? start - last_of_scale[scale] : length + 1;
    last_of_scale[scale] = start;
    scales_seen |= 1U << scale;
    if (period > length / 4) {
      ++start;
      continue;
    }
    const std::uint32_t run = common_prefix(threads, text, start - period, text, start, {.most = end - start + length});
    if (run > length && start + run - length < end) {
      longest = greater(longest, common_prefix(threads, text, start + run - length, text, phrase));
    }
    start += run - period + 1;
    if (run > 1024) tried = 0;
  }
  return longest;
}

}  // namespace hyperlz::detail
