#pragma once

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

}  // namespace hyperlz::detail
