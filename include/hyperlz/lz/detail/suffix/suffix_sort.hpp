#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/suffix/prefix_sort.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Suffix sorting in linear time by induction (SA-IS, by Nong, Zhang and Chan). A suffix is small if it sorts
/// before the next one, and LMS (leftmost small) if it is small and the one before it is not. The order of those
/// gives the order of all suffixes.
template <std::unsigned_integral Symbol>
class induced_sorter {
 public:
  /// `text` is not empty, and its symbols are below `alphabet_size`.
  induced_sorter(std::span<const Symbol> text, std::size_t alphabet_size)
      : text_{text}, bucket_starts_(alphabet_size + 1) {
    for (const Symbol symbol : text) ++bucket_starts_[symbol + std::size_t{1}];
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  }

  /// In text order.
  [[nodiscard]] buffer<std::uint32_t> find_lms() const {
    buffer<std::uint32_t> lms(text_.size() / 2 + 1);
    std::size_t slot = lms.size() - 1;
    bool small = false;
    for (auto position = static_cast<std::uint32_t>(text_.size() - 1); position > 0; --position) {
      const bool previous_small = text_[position - 1] < text_[position] + std::uint32_t{small};
      lms[slot] = position;
      slot -= std::size_t{small} & std::size_t{!previous_small};
      small = previous_small;
    }
    lms.erase(lms.begin(), lms.begin() + static_cast<std::ptrdiff_t>(slot + 1));
    return lms;
  }

  /// Takes the LMS positions in text order and leaves them in suffix order. `scratch` is as long as the text.
  // NOLINTNEXTLINE(misc-no-recursion): each level is at most half as long
  void sort_lms(std::span<std::uint32_t> lms, std::span<std::uint32_t> scratch) const {
    if (lms.size() < 2) return;
    induce(lms, scratch);
    buffer<std::uint32_t> names(lms.size());
    const std::uint32_t distinct = name_lms(lms, scratch, names);
    const std::span<std::uint32_t> order = scratch.first(lms.size());
    if (distinct == lms.size()) {
      for (std::uint32_t nth = 0; nth < names.size(); ++nth) order[names[nth]] = nth;
    } else {
      const induced_sorter<std::uint32_t> reduced{names, distinct};
      buffer<std::uint32_t> reduced_lms = reduced.find_lms();
      reduced.sort_lms(reduced_lms, order);
      reduced.induce(reduced_lms, order);
    }
    for (std::uint32_t& nth : order) nth = lms[nth];
    std::ranges::copy(order, lms.begin());
  }

  void induce(std::span<const std::uint32_t> lms, std::span<std::uint32_t> suffixes) const {
    // Marks a suffix whose predecessor is small, and so is placed by the second pass.
    constexpr std::uint32_t deferred = 1U << 31;
    const Symbol* text = text_.data();
    std::ranges::fill(suffixes, 0);
    std::vector<std::uint32_t> next(bucket_starts_.begin() + 1, bucket_starts_.end());
    for (std::size_t at = lms.size(); at-- > 0;) suffixes[--next[text[lms[at]]]] = lms[at];

    std::copy_n(bucket_starts_.begin(), next.size(), next.begin());
    const auto place_large = [&](std::uint32_t position) {
      const Symbol before = text[position - (position != 0 ? 1 : 0)];
      suffixes[next[text[position]]++] = position | (before < text[position] ? deferred : 0);
    };
    place_large(static_cast<std::uint32_t>(text_.size() - 1));
    for (const std::uint32_t suffix : suffixes) {
      if (suffix - 1 < deferred - 1) place_large(suffix - 1);
    }

    std::copy_n(bucket_starts_.begin() + 1, next.size(), next.begin());
    for (std::size_t rank = suffixes.size(); rank-- > 0;) {
      if (suffixes[rank] < deferred) continue;
      suffixes[rank] -= deferred;
      const std::uint32_t position = suffixes[rank] - 1;
      const bool more = position != 0 && text[position - 1] <= text[position];
      suffixes[--next[text[position]]] = position | (more ? deferred : 0);
    }
  }

 private:
  /// Numbers the stretches from each LMS position to the next in sorted order, equal ones alike.
  [[nodiscard]] std::uint32_t name_lms(std::span<const std::uint32_t> lms, std::span<const std::uint32_t> sorted,
                                       std::span<std::uint32_t> names) const {
    constexpr std::uint32_t none = ~0U;
    buffer<std::uint32_t> lms_near(text_.size() / 2 + 1, none);
    for (std::uint32_t nth = 0; nth < lms.size(); ++nth) lms_near[lms[nth] / 2] = nth;
    std::uint32_t distinct = 0;
    std::span<const Symbol> previous;
    for (const std::uint32_t position : sorted) {
      const std::uint32_t nth = lms_near[position / 2];
      if (nth == none || lms[nth] != position) continue;
      // The last stretch runs into the end of the text, and equals no other.
      const auto stretch = text_.subspan(position, nth + 1 < lms.size() ? lms[nth + 1] - position + 1 : 0);
      if (stretch.empty() || !std::ranges::equal(stretch, previous)) ++distinct;
      names[nth] = distinct - 1;
      previous = stretch;
    }
    return distinct;
  }

  std::span<const Symbol> text_;
  std::vector<std::uint32_t> bucket_starts_;
};

template <std::unsigned_integral Symbol>
buffer<std::uint32_t> sort_suffixes_as(const packed_sequence text) {
  buffer<Symbol> symbols(text.size());
  for (std::uint32_t position = 0; Symbol& symbol : symbols) symbol = static_cast<Symbol>(text[position++]);
  std::size_t alphabet_size = std::size_t{1} << text.format.bits();
  if (alphabet_size > std::max<std::size_t>(256, text.size())) {
    // Buckets for the whole job's alphabet would cost more than this item does.
    buffer<std::uint64_t> used(symbols.begin(), symbols.end());  // wide, to share a sort that is compiled anyway
    std::ranges::sort(std::span{used});
    for (Symbol& symbol : symbols) symbol = static_cast<Symbol>(std::ranges::lower_bound(used, symbol) - used.begin());
    alphabet_size = used.size();
  }
  const induced_sorter<Symbol> sorter{symbols, alphabet_size};
  buffer<std::uint32_t> lms = sorter.find_lms();
  const bool sorted = try_sort_by_prefixes(text, lms);
  buffer<std::uint32_t> suffixes(text.size());
  if (!sorted) sorter.sort_lms(lms, suffixes);
  sorter.induce(lms, suffixes);
  return suffixes;
}

/// The starts of an item's suffixes in lexicographic order.
inline buffer<std::uint32_t> sort_suffixes(const packed_sequence& text) {
  if (text.size() == 0) return {};
  return text.format.bits() <= 8 ? sort_suffixes_as<std::uint8_t>(text) : sort_suffixes_as<std::uint32_t>(text);
}

}  // namespace hyperlz::detail
