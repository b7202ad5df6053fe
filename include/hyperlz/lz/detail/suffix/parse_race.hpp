#pragma once

#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/distances.hpp>

namespace hyperlz::detail {

/// Corrects the parse of a chunk that began at a guess. A phrase's start decides the next, so two parses that meet stay
/// together. Whichever is behind advances, until they meet or both have left the chunk.
struct parse_race {
  std::uint32_t stale = 0;  ///< Where the guessed parse stands
  std::uint32_t fresh = 0;
  std::uint32_t end = 0;
  count_t phrases = 0;
  std::uint32_t last_start = 0;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t start() const { return lesser(stale, fresh); }
  [[nodiscard]] HYPERLZ_HOST_DEVICE bool is_on() const { return stale != fresh && start() < end; }

  /// `next` is where the phrase after the one at `start()` starts.
  HYPERLZ_HOST_DEVICE void advance(std::uint32_t next) {
    if (fresh < stale) {
      last_start = fresh;
      fresh = next;
      ++phrases;
    } else {
      stale = next;
      --phrases;
    }
  }
};

}  // namespace hyperlz::detail
