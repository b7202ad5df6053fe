#pragma once

#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/text/matching.hpp>
#include <span>

namespace hyperlz::detail {

/// Of the suffixes that start earlier than a given one, the two that sort nearest to it. One of them is its
/// longest earlier match. Where there is none, the item's length stands in: the empty suffix matches nothing.
struct alignas(8) earlier_neighbors {
  std::uint32_t below;
  std::uint32_t above;
};

/// Where the match of text[position..] with `source` ends. With `source` always the neighbor on one side,
/// that end never falls as the position grows, so the end for any earlier position is a head start.
template <finder Finder>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t match_end(Finder& threads, const packed_sequence& text,
                                                           std::uint32_t position, std::uint32_t source,
                                                           std::uint32_t earlier_end) {
  return position +
         common_prefix(threads, text, source, text, position, {.known = greater(earlier_end, position) - position});
}

/// Links the suffixes in sorted order and unlinks them from last to first, which needs no branch.
inline buffer<earlier_neighbors> find_earlier_neighbors(std::span<const std::uint32_t> suffixes) {
  const auto none = static_cast<std::uint32_t>(suffixes.size());
  buffer<earlier_neighbors> links(suffixes.size() + 1);
  for (std::uint32_t rank = 0; rank < none; ++rank) {
    links[suffixes[rank]] = {rank != 0 ? suffixes[rank - 1] : none, rank + 1 != none ? suffixes[rank + 1] : none};
  }
  for (std::uint32_t position = none; position-- > 0;) {
    const earlier_neighbors neighbors = links[position];
    links[neighbors.below].above = neighbors.above;
    links[neighbors.above].below = neighbors.below;
  }
  return links;
}

}  // namespace hyperlz::detail
