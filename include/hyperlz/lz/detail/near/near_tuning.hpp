#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace hyperlz::detail {

/// Chosen by measurement on C headers, and on synthetic prose and DNA.
struct near_tuning {
  /// Longer windows are rarer, but an item has fewer. Each length in use costs a few passes over the items.
  static constexpr std::array<std::size_t, 9> window_lengths{32, 24, 16, 14, 12, 10, 8, 6, 4};
  static constexpr double least_share = 0.75;     ///< Of the symbols that are left, for a length to be worth its passes
  static constexpr std::size_t least_items = 16;  ///< Fewer meet all others sooner than a pass takes

  /// The windows that an item takes beyond those that it may miss. Each one more that must match drops many pairs.
  static constexpr std::size_t least_spare = 4;
  static constexpr std::size_t spare_for(std::size_t missed) { return std::max<std::size_t>(12, missed / 4); }
  /// What an item should have room for, so that it can leave out its most common windows.
  static constexpr std::size_t windows_for(std::size_t missed) { return missed * 5 / 4 + least_spare; }

  static constexpr std::size_t most_counted_symbols = std::size_t{1} << 26;  ///< To tell rare windows from common ones
  static constexpr std::size_t probes = 64;    ///< Items that try a filter before it is used
  static constexpr double lone_pair_cost = 3;  ///< Of measuring a pair by itself, against one in a tile
  static constexpr double band = 1.2;          ///< The range of complexity of the items that share their tiles
  static constexpr std::size_t most_held_pairs = std::size_t{1} << 22;
  static constexpr std::size_t most_indexed_symbols = std::size_t{1} << 26;
};

}  // namespace hyperlz::detail
