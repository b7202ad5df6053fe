#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/lz/detail/automaton/joint_automaton.hpp>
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
  std::size_t row_group;   ///< Rows come in multiples of this
};

inline constexpr tile_limits host_tile_limits{16, 1ULL << 18, 1ULL << 27, 1U << 12, 1U << 16, 1};
inline constexpr tile_limits joint_tile_limits{1, 1ULL << 23, 1ULL << 28, 1U << 14, 1U << 16, joint_automaton::most_xs};
inline constexpr tile_limits device_tile_limits{1, 1ULL << 24, 1ULL << 33, 1U << 14, 1U << 20, 4};

struct planned_tile {
  tile pairs;
  std::uint64_t work;

  [[nodiscard]] matrix_view<count_t> view(count_t* counts) const {
    return {counts, pairs.rows.size(), pairs.columns.size()};
  }
};

using tile_counter = std::function<void(const tile&, matrix_view<count_t>, std::size_t lane)>;

/// Takes a tile's counts. Lanes call it at the same time.
using tile_sink = std::function<void(const tile&, matrix_view<const count_t>)>;

/// Cuts `whole` into tiles of about equal work. They are wide, so that a row's index is used many times
/// while it is in cache, and their columns are whole groups of interleaved items.
inline void add_tiles(const packed_corpus& items, const tile& whole, std::size_t lanes, const tile_limits& limits,
                      std::vector<planned_tile>& tiles) {
  const auto work_of = [&](std::size_t column) { return items[column].size() + pair_overhead; };
  std::uint64_t row_work = 0;
  for (std::size_t column = whole.columns.begin; column < whole.columns.end; ++column) row_work += work_of(column);
  const std::uint64_t target =
      std::clamp(row_work * whole.rows.size() / (lanes * limits.tiles_per_lane), limits.least_work, limits.most_work);

  const std::size_t band_rows = std::min(limits.row_group, whole.rows.size());
  for (item_range band{whole.columns.begin, whole.columns.begin}; band.end < whole.columns.end; band.begin = band.end) {
    std::uint64_t band_work = 0;
    while (band.end < whole.columns.end &&
           (band.end % group_size != 0 || (band_work * band_rows < target && band.size() < limits.most_columns))) {
      band_work += work_of(band.end++);
    }
    const std::size_t rows =
        std::max<std::size_t>(1, std::min<std::size_t>(divide_up(target, band_work), limits.most_pairs / band.size()) /
                                     limits.row_group) *
        limits.row_group;
    for (std::size_t top = whole.rows.begin; top < whole.rows.end; top += rows) {
      const item_range part{top, std::min(whole.rows.end, top + rows)};
      tiles.push_back({{part, band}, band_work * part.size()});
    }
  }
}

/// `joint` is the corner of `whole` that `joint_part_of` gives.
inline std::vector<planned_tile> plan_tiles(const packed_corpus& items, const tile& whole, const tile& joint,
                                            std::size_t lanes, const tile_limits& limits) {
  std::vector<planned_tile> tiles;
  add_tiles(items, {{whole.rows.begin, joint.rows.begin}, whole.columns}, lanes, limits, tiles);
  add_tiles(items, {joint.rows, {whole.columns.begin, joint.columns.begin}}, lanes, limits, tiles);
  add_tiles(items, joint, lanes, joint_tile_limits, tiles);
  return tiles;
}

}  // namespace hyperlz::detail
