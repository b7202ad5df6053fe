#pragma once

#include <concepts>
#include <cstdint>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/distances.hpp>

namespace hyperlz::detail {

/// An item's parse, as far as a following item can tell.
struct parse_summary {
  count_t finished = 0;           ///< Phrases that end with a new symbol
  std::uint32_t open_length = 0;  ///< Symbols in the last phrase, if that is still a copy

  [[nodiscard]] HYPERLZ_HOST_DEVICE count_t complexity() const { return finished + (open_length != 0 ? 1 : 0); }
};

/// `reach(start)` is where the longest earlier match from `start` ends.
template <std::invocable<std::uint32_t> Reach>
parse_summary parse_by(std::uint32_t length, const Reach& reach) {
  parse_summary parse;
  for (std::uint32_t start = 0; start < length; ++parse.finished) {
    const std::uint32_t end = reach(start);
    if (end == length) return {parse.finished, length - start};
    start = end + 1;
  }
  return parse;
}

}  // namespace hyperlz::detail
