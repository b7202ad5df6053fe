#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/detail/matrix/matrix_tuning.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <optional>
#include <vector>

namespace hyperlz::detail {

struct planned_tile {
  tile pairs;
  std::uint64_t work;

  [[nodiscard]] matrix_view<count_t> view(count_t* counts) const {
    return {counts, pairs.rows.size(), pairs.columns.size()};
  }
};

/// Takes a tile's counts. Lanes call it at the same time.
using tile_sink = std::function<void(const tile&, matrix_view<const count_t>, std::size_t lane)>;

/// Cuts `whole` into tiles of about equal work. They are wide, so that a row's index is used many times
/// while it is in cache.
inline void add_tiles(const packed_corpus& items, const tile& whole, std::size_t lanes, const tile_shape& shape,
                      std::vector<planned_tile>& tiles) {
  if (whole.pairs() == 0) return;
  const auto work_of = [&](std::size_t column) { return items[column].size() + matrix_tuning::pair_overhead; };
  std::uint64_t row_work = 0;
  for (std::size_t column = whole.columns.begin; column < whole.columns.end; ++column) row_work += work_of(column);
  const std::uint64_t target =
      std::clamp(row_work * whole.rows.size() / (lanes * shape.tiles_per_lane), shape.least_work, shape.most_work);

  const std::size_t band_rows = std::min(shape.row_group, whole.rows.size());
  for (item_range band{whole.columns.begin, whole.columns.begin}; band.end < whole.columns.end; band.begin = band.end) {
    std::uint64_t band_work = 0;
    while (band.end < whole.columns.end && (band.end % shape.column_group != 0 ||
                                            (band_work * band_rows < target && band.size() < shape.most_columns))) {
      band_work += work_of(band.end++);
    }
    const std::size_t rows =
        std::max<std::size_t>(
            1, std::min<std::size_t>(divide_up(target, band_work), shape.most_pairs / band.size()) / shape.row_group) *
        shape.row_group;
    for (std::size_t top = whole.rows.begin; top < whole.rows.end; top += rows) {
      const item_range part{top, std::min(whole.rows.end, top + rows)};
      tiles.push_back({{part, band}, band_work * part.size()});
    }
  }
}

inline std::vector<planned_tile> plan_tiles(const packed_corpus& items, const tile& whole,
                                            const std::optional<shaped_corner>& preferred, std::size_t lanes,
                                            const tile_shape& usual) {
  const auto [corner, shape] = preferred.value_or(shaped_corner{whole, usual});
  const bool is_corner =
      whole.contains(corner) && corner.rows.end == whole.rows.end && corner.columns.end == whole.columns.end;
  if (!is_corner || shape.tiles_per_lane == 0 || shape.least_work == 0 || shape.least_work > shape.most_work ||
      shape.most_columns == 0 || shape.row_group == 0 || shape.column_group == 0)
    throw input_error{"an index's preferred tiles must fill a bottom right corner, and have sizes above 0"};
  std::vector<planned_tile> tiles;
  add_tiles(items, {{whole.rows.begin, corner.rows.begin}, whole.columns}, lanes, usual, tiles);
  add_tiles(items, {corner.rows, {whole.columns.begin, corner.columns.begin}}, lanes, usual, tiles);
  add_tiles(items, corner, lanes, shape, tiles);
  return tiles;
}

}  // namespace hyperlz::detail
