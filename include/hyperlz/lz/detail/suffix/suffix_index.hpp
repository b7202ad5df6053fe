#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/text/matching.hpp>
#include <hyperlz/lz/detail/text/parse_summary.hpp>
#include <span>
#include <utility>

namespace hyperlz::detail {

/// The suffixes of ranks [begin, end).
struct rank_range {
  std::uint32_t begin;
  std::uint32_t end;
};

/// One item's index, as a view of host or device memory: about 16 bytes a symbol.
struct suffix_index {
  packed_sequence text;
  std::uint64_t* suffixes = nullptr;  ///< In sorted order: the first symbols as a key, over the position
  std::uint32_t* buckets = nullptr;   ///< The first rank for each value of a key's top bits
  std::uint32_t* filter = nullptr;    ///< A Bloom filter of all substrings of `gram_length` symbols
  std::uint32_t* reach = nullptr;     ///< For each position, where its longest earlier match ends
  std::uint64_t key_mask = 0;
  std::uint32_t bucket_bits = 0;
  std::uint32_t gram_length = 0;
  parse_summary parse;
  std::uint32_t repeated_suffix = 0;  ///< The length of the longest suffix that also occurs earlier

  suffix_index() = default;
  explicit suffix_index(const packed_sequence& item)
      : text{item},
        key_mask{top_bits(64 - bits_for(item.size()))},
        bucket_bits{bits_for(item.size() / 4 | 2)},
        // Twice the bits that tell positions apart: rare in a stranger, and yet shorter than many phrases.
        gram_length{greater(1U, item.format.symbols_in(lesser(2 * bucket_bits + 8, 64U)))} {}

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t bucket_entries() const { return (1U << bucket_bits) + 1; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t filter_words() const { return 1U << (bucket_bits - 1); }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t reach_words() const {
    return std::size_t{text.size()} + divide_up(text.size(), 4U);
  }

  /// After `reach` come the same matches' lengths as bytes, cut off at this. A parse streams through those instead.
  static constexpr std::uint32_t long_match = 255;

  HYPERLZ_HOST_DEVICE void set_reach(std::uint32_t position, std::uint32_t end) const {
    reach[position] = end;
    reinterpret_cast<std::uint8_t*>(reach + text.size())[position] =
        static_cast<std::uint8_t>(lesser(end - position, long_match));
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t suffix_at(std::uint32_t position) const {
    return (text.window(position) & key_mask) | position;
  }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t position_of(std::uint64_t suffix) const {
    return static_cast<std::uint32_t>(suffix & ~key_mask);
  }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t bucket_of(std::uint64_t window) const {
    return static_cast<std::uint32_t>(window >> (64 - bucket_bits));
  }

  struct filter_bits {
    std::uint32_t word;
    std::uint32_t bits;
  };

  [[nodiscard]] HYPERLZ_HOST_DEVICE filter_bits filter_bits_of(std::uint64_t window) const {
    const std::uint64_t hash = (window >> (64 - gram_length * text.format.bits())) * 0x9e3779b97f4a7c15U;
    return {static_cast<std::uint32_t>(hash >> (65 - bucket_bits)),
            (1U << (hash >> 30 & 31)) | (1U << (hash >> 25 & 31))};
  }

  /// If false, the longest match of `window` is shorter than `gram_length`.
  [[nodiscard]] HYPERLZ_HOST_DEVICE bool may_contain(std::uint64_t window) const {
    const filter_bits wanted = filter_bits_of(window);
    return (filter[wanted.word] & wanted.bits) == wanted.bits;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE rank_range bucket_range(std::uint64_t window) const {
    return {buckets[bucket_of(window)], buckets[bucket_of(window) + 1]};
  }

  /// The part of a window's bucket from the first key that is not below the window's.
  [[nodiscard]] HYPERLZ_HOST_DEVICE rank_range search_keys(std::uint64_t window) const {
    const rank_range bucket = bucket_range(window);
    const std::uint64_t key = window & key_mask;
    return {partition_index(bucket.begin, bucket.end, [&, this](std::uint32_t rank) { return suffixes[rank] < key; }),
            bucket.end};
  }

  /// The longest prefix of query[start..] that occurs in this item, given its window and `search_keys`.
  template <finder Finder, packed_text Query>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t longest_match(Finder& threads, const Query& query,
                                                                 std::uint32_t start, std::uint64_t window,
                                                                 rank_range found) const {
    if (text.size() == 0) return 0;
    const std::uint64_t above = suffixes[lesser(found.begin, text.size() - 1)];
    const std::uint64_t below = suffixes[greater(found.begin, 1U) - 1];
    const std::uint32_t by_key =
        lesser(greater(key_match(below, window), key_match(above, window)), query.size() - start);
    if (((above ^ window) & key_mask) != 0) return by_key;
    return greater(by_key, search_texts(threads, query, start, window, found));
  }

  /// Call once `reach` is written.
  HYPERLZ_HOST_DEVICE void find_repeated_suffix() {
    repeated_suffix = text.size() - partition_index(0U, text.size(), [&, this](std::uint32_t position) {
                        return reach[position] < text.size();
                      });
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t key_match(std::uint64_t suffix, std::uint64_t window) const {
    return lesser(text.format.first_set((suffix ^ window) | ~key_mask), text.size() - position_of(suffix));
  }

  /// Goes on with the binary search where keys are equal. What both bounds match need not be compared again.
  template <finder Finder, packed_text Query>
  HYPERLZ_HOST_DEVICE std::uint32_t search_texts(Finder& threads, const Query& query, std::uint32_t start,
                                                 std::uint64_t window, rank_range range) const {
    std::uint32_t below = 0;
    std::uint32_t above = 0;
    while (range.begin < range.end) {
      const std::uint32_t middle = range.begin + (range.end - range.begin) / 2;
      const std::uint64_t suffix = suffixes[middle];
      if (((suffix ^ window) & key_mask) != 0) {
        above = key_match(suffix, window);
        range.end = middle;
        continue;
      }
      const std::uint32_t source = position_of(suffix);
      const std::uint32_t length = common_prefix(threads, text, source, query, start, {.known = lesser(below, above)});
      if (start + length == query.size()) return length;
      if (source + length == text.size() || text.window(source + length) < query.window(start + length)) {
        below = length;
        range.begin = middle + 1;
      } else {
        above = length;
        range.end = middle;
      }
    }
    if (range.end < text.size()) above = greater(above, key_match(suffixes[range.end], window));
    return lesser(greater(below, above), query.size() - start);
  }
};

/// The 32-bit words that the `buckets`, `filter` and `reach` of some indexes take together.
inline std::size_t table_words(std::span<const suffix_index> indexes) {
  std::size_t words = 0;
  for (const suffix_index& index : indexes)
    words += std::size_t{index.bucket_entries()} + index.filter_words() + index.reach_words();
  return words;
}

/// Shares out one word of `suffixes` a symbol, and `table_words` of `tables`.
inline void place_indexes(std::span<suffix_index> indexes, std::uint64_t* suffixes, std::uint32_t* tables) {
  for (suffix_index& index : indexes) {
    index.suffixes = std::exchange(suffixes, suffixes + index.text.size());
    index.buckets = std::exchange(tables, tables + index.bucket_entries());
    index.filter = std::exchange(tables, tables + index.filter_words());
    index.reach = std::exchange(tables, tables + index.reach_words());
  }
}

}  // namespace hyperlz::detail
