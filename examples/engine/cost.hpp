#pragma once

#include <cstddef>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/lz/automatic.hpp>

// Rough times on one core, for choosing where a job runs.
namespace hyperlz::runtime {

inline std::size_t length_of(const dataset& items, std::size_t item) {
  return items.has_series() ? items.signals[item].values().size() : items.sequences[item].size();
}

inline std::size_t total_length(const dataset& items) {
  std::size_t total = 0;
  for (std::size_t item = 0; item < items.size(); ++item) total += length_of(items, item);
  return total;
}

inline double indexing_seconds(const dataset& items) { return automatic::seconds_to_index(total_length(items)); }

inline double pair_seconds(const dataset& rows, const dataset& columns) {
  const std::size_t channels = columns.has_series() ? columns.signals.front().columns() : 1;
  double row_seconds = 0;
  for (std::size_t item = 0; item < columns.size(); ++item)
    row_seconds += automatic::seconds_to_count(length_of(columns, item), channels);
  return row_seconds * static_cast<double>(rows.size()) + indexing_seconds(rows) +
         (&rows == &columns ? 0 : indexing_seconds(columns));
}

}  // namespace hyperlz::runtime
