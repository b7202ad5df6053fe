#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tile.hpp>
#include <span>
#include <string>

namespace hyperlz {

/// For each row, its nearest columns in order. Of equal distances the earlier column is nearer.
struct neighbor_table {
  matrix<std::uint32_t> indexes;
  matrix<double> distances;
  bool skips_self = false;

  neighbor_table() = default;

  /// With `among_themselves`, rows and columns are the same items, and none is its own neighbor.
  neighbor_table(std::size_t rows, std::size_t columns, std::size_t count, bool among_themselves)
      : skips_self{among_themselves} {
    const std::size_t others = columns - (among_themselves && columns != 0 ? 1 : 0);
    if (count == 0 || count > others)
      throw input_error{"cannot find " + std::to_string(count) + " neighbors among " + std::to_string(others) +
                        " other items"};
    if (columns >= nobody) throw limit_error{"there are too many items to number in 32 bits"};
    indexes = {rows, count, nobody};
    distances = {rows, count, HUGE_VAL};
  }

  /// Blocks may come in any order, and more than once.
  template <executor Executor>
  void take(Executor&& exec, const tile& place, matrix_view<const double> block) {
    constexpr std::size_t rows_per_task = 32;
    exec.run(detail::divide_up(block.rows(), rows_per_task), [&, this](std::size_t task, std::size_t /*lane*/) {
      for (std::size_t row = task * rows_per_task; row < std::min(block.rows(), (task + 1) * rows_per_task); ++row) {
        take_row(place.rows.begin + row, place.columns.begin, block.row(row));
      }
    });
  }

 private:
  static constexpr std::uint32_t nobody = ~0U;

  void take_row(std::size_t row, std::size_t first_column, std::span<const double> values) {
    const std::span<double> nearest = distances.row(row);
    const std::span<std::uint32_t> which = indexes.row(row);
    double farthest = nearest.back();
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!(values[at] <= farthest) || (skips_self && first_column + at == row)) continue;
      const auto column = static_cast<std::uint32_t>(first_column + at);
      const std::size_t place = detail::partition_index(std::size_t{0}, nearest.size(), [&](std::size_t rank) {
        return nearest[rank] < values[at] || (nearest[rank] == values[at] && which[rank] < column);
      });
      if (place == nearest.size() || which[place] == column) continue;
      std::shift_right(nearest.begin() + static_cast<std::ptrdiff_t>(place), nearest.end(), 1);
      std::shift_right(which.begin() + static_cast<std::ptrdiff_t>(place), which.end(), 1);
      nearest[place] = values[at];
      which[place] = column;
      farthest = nearest.back();
    }
  }
};

}  // namespace hyperlz
