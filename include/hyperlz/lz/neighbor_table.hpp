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
namespace detail {

inline constexpr std::uint32_t no_neighbor = ~0U;

inline void check_neighbor_count(std::size_t columns, std::size_t count, bool among_themselves) {
  const std::size_t others = columns - (among_themselves && columns != 0 ? 1 : 0);
  if (count == 0 || count > others)
    throw input_error{"cannot find " + std::to_string(count) + " neighbors among " + std::to_string(others) +
                      " other items"};
  if (columns >= no_neighbor) throw limit_error{"there are too many items to number in 32 bits"};
}

/// One row's nearest columns so far, in order.
struct neighbor_row {
  double* distances;
  std::uint32_t* indexes;
  std::size_t count;

  [[nodiscard]] HYPERLZ_HOST_DEVICE double farthest() const { return distances[count - 1]; }

  HYPERLZ_HOST_DEVICE void offer(double distance, std::uint32_t column) const {
    const std::size_t place = partition_index(std::size_t{0}, count, [&, this](std::size_t rank) {
      return distances[rank] < distance || (distances[rank] == distance && indexes[rank] < column);
    });
    if (place == count || indexes[place] == column) return;
    for (std::size_t rank = count - 1; rank > place; --rank) distances[rank] = distances[rank - 1];
    for (std::size_t rank = count - 1; rank > place; --rank) indexes[rank] = indexes[rank - 1];
    distances[place] = distance;
    indexes[place] = column;
  }
};

}  // namespace detail

/// For each row, its nearest columns in order. Of equal distances the earlier column is nearer.
struct neighbor_table {
  matrix<std::uint32_t> indexes;
  matrix<double> distances;
  bool skips_self = false;

  neighbor_table() = default;

  /// With `among_themselves`, rows and columns are the same items, and none is its own neighbor.
  neighbor_table(std::size_t rows, std::size_t columns, std::size_t count, bool among_themselves)
      : skips_self{among_themselves} {
    detail::check_neighbor_count(columns, count, among_themselves);
    indexes = {rows, count, detail::no_neighbor};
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
  void take_row(std::size_t row, std::size_t first_column, std::span<const double> values) {
    const detail::neighbor_row nearest{&distances(row, 0), &indexes(row, 0), indexes.columns()};
    double farthest = nearest.farthest();
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!(values[at] <= farthest) || (skips_self && first_column + at == row)) continue;
      nearest.offer(values[at], static_cast<std::uint32_t>(first_column + at));
      farthest = nearest.farthest();
    }
  }
};

}  // namespace hyperlz
