#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/single/prefix_chains.hpp>
#include <hyperlz/lz/detail/single/single_tuning.hpp>
#include <hyperlz/lz/detail/suffix/earlier_neighbors.hpp>
#include <hyperlz/lz/detail/suffix/suffix_sort.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <utility>
#include <vector>

// The parse of one item by itself, which needs matches only where phrases start.
namespace hyperlz::detail {

/// Parses for as long as that promises to cost less than sorting would.
inline void parse_with_chains(const packed_sequence text, std::vector<std::uint32_t>& ends) {
  prefix_chains chains{text};
  ends.reserve(text.size() / 2);
  const auto allowed = single_tuning::for_chains(text.size(), text.format.per_word());
  call_tuned([&] {
    impatient_thread alone{allowed.at_first};
    std::int32_t granted = 0;
    for (std::uint32_t start = 0; start < text.size(); ends.push_back(start)) {
      const std::uint32_t copied = chains.longest_match(alone, start);
      if (alone.gave_up()) return;
      start = std::min(start + copied + 1, text.size());
      const auto allowance = static_cast<std::int32_t>(start * (allowed.per_place + start * allowed.per_square));
      alone.probes_left += allowance - std::exchange(granted, allowance);
    }
  });
}

/// Goes on by searching the history directly, for as long as that stays cheap, which for periodic text is to the end.
inline void parse_without_index(const packed_sequence text, std::vector<std::uint32_t>& ends) {
  impatient_thread alone{single_tuning::for_direct_search(text.size(), text.format.per_word())};
  for (std::uint32_t start = ends.empty() ? 0 : ends.back(); start < text.size(); ends.push_back(start)) {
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
inline std::vector<std::uint32_t> long_phrase_ends(const packed_sequence& text) {
  std::vector<std::uint32_t> ends;
  parse_with_chains(text, ends);
  parse_without_index(text, ends);
  parse_with_suffix_array(text, ends);
  return ends;
}

}  // namespace hyperlz::detail
