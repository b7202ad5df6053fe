#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/detail/automaton_walk.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <vector>

namespace hyperlz::detail {

/// What a pair costs beside the symbols of its Y.
inline constexpr std::size_t pair_overhead = 16;

/// The sizes of tile that suit a kind of lane. Work is counted in symbols of Y, summed over pairs.
struct tile_limits {
  std::uint64_t tiles_per_lane;  ///< Enough that the last to finish leaves little idle
  std::uint64_t least_work;      ///< Enough to repay dealing a tile
  std::uint64_t most_work;       ///< Little enough for steady progress and a prompt cancel
  std::size_t most_columns;
  std::size_t most_pairs;  ///< Bounds a lane's buffer of counts
};

inline constexpr tile_limits host_tile_limits{16, 1ULL << 18, 1ULL << 27, 1U << 12, 1U << 16};
inline constexpr tile_limits device_tile_limits{1, 1ULL << 24, 1ULL << 33, 1U << 14, 1U << 21};

struct planned_tile {
  tile pairs;
  std::uint64_t work;
};

/// Cuts `whole` into tiles of about equal work. They are wide, so that a row's index is used many times
/// while it is in cache, and their columns are whole groups of interleaved items.
inline std::vector<planned_tile> plan_tiles(const packed_corpus& items, const tile& whole, std::size_t lanes,
                                            const tile_limits& limits) {
  const auto work_of = [&](std::size_t column) { return items[column].size() + pair_overhead; };
  std::uint64_t row_work = 0;
  for (std::size_t column = whole.columns.begin; column < whole.columns.end; ++column) row_work += work_of(column);
  const std::uint64_t target =
      std::clamp(row_work * whole.rows.size() / (lanes * limits.tiles_per_lane), limits.least_work, limits.most_work);

  std::vector<planned_tile> tiles;
  for (item_range band{whole.columns.begin, whole.columns.begin}; band.end < whole.columns.end; band.begin = band.end) {
    std::uint64_t band_work = 0;
    while (band.end < whole.columns.end &&
           (band.end % group_size != 0 || (band_work < target && band.size() < limits.most_columns))) {
      band_work += work_of(band.end++);
    }
    const std::size_t rows =
        std::max<std::size_t>(1, std::min<std::size_t>(divide_up(target, band_work), limits.most_pairs / band.size()));
    for (std::size_t top = whole.rows.begin; top < whole.rows.end; top += rows) {
      const item_range part{top, std::min(whole.rows.end, top + rows)};
      tiles.push_back({{part, band}, band_work * part.size()});
    }
  }
  return tiles;
}

}  // namespace hyperlz::detail
