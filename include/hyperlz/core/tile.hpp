#pragma once

#include <cstddef>
#include <hyperlz/core/config.hpp>

namespace hyperlz {

/// The items [begin, end).
struct item_range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(const item_range& other) const { return begin <= other.begin && other.end <= end; }
  friend bool operator==(const item_range&, const item_range&) = default;
};

/// The pairs whose X is in `rows` and whose Y is in `columns`.
struct tile {
  item_range rows;
  item_range columns;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t pairs() const { return rows.size() * columns.size(); }
  [[nodiscard]] tile mirrored() const { return {columns, rows}; }
  [[nodiscard]] bool contains(const tile& other) const {
    return rows.contains(other.rows) && columns.contains(other.columns);
  }
};

}  // namespace hyperlz
