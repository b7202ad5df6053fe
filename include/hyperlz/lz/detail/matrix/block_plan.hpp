#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/detail/matrix/memory_model.hpp>
#include <span>
#include <vector>

// A matrix is finished a block at a time: one segment of rows by one of columns. Runs of segments are indexed
// together, as many as memory allows. Both are found by halving, so the blocks of a smaller plan lie inside
// those of a larger one, and finished work counts under either.
namespace hyperlz::detail {

/// The rows or the columns of a matrix, cut into segments.
class matrix_side {
 public:
  explicit matrix_side(std::span<const item_view> items) {
    for (const item_view& item : items) ends_.push_back(ends_.back() + item.size());
  }

  [[nodiscard]] item_totals all() const { return totals_of({0, ends_.size() - 1}); }
  [[nodiscard]] std::size_t segments() const { return segments_.size(); }
  [[nodiscard]] item_range segment(std::size_t number) const { return segments_[number]; }

  [[nodiscard]] item_totals in_segments(item_range run) const {
    item_totals totals;
    for (std::size_t number = run.begin; number < run.end; ++number) totals = totals + totals_[number];
    return totals;
  }

  template <std::predicate<item_totals> IsSmall>
  void cut(const IsSmall& is_small) {
    segments_.clear();
    totals_.clear();
    for (std::vector<item_range> parts{{0, ends_.size() - 1}}; !parts.empty();) {
      const item_range part = parts.back();
      parts.pop_back();
      if (const item_totals totals = totals_of(part); part.size() == 1 || is_small(totals)) {
        segments_.push_back(part);
        totals_.push_back(totals);
        continue;
      }
      const std::size_t middle = middle_of(part, [&, this](std::size_t item) { return work_before(item); });
      parts.insert(parts.end(), {{middle, part.end}, {part.begin, middle}});
    }
  }

  [[nodiscard]] std::size_t middle_segment(item_range run) const {
    return middle_of(run, [&, this](std::size_t number) {
      return work_before(number == segments() ? ends_.size() - 1 : segments_[number].begin);
    });
  }

 private:
  [[nodiscard]] std::size_t work_before(std::size_t item) const {
    return ends_[item] + matrix_tuning::pair_overhead * item;
  }

  /// The inner bound nearest to half of the work.
  template <class WorkBefore>
  static std::size_t middle_of(item_range part, const WorkBefore& before) {
    std::size_t middle = part.begin + 1;
    while (middle + 1 < part.end && before(middle) + before(middle + 1) < before(part.begin) + before(part.end))
      ++middle;
    return middle;
  }

  [[nodiscard]] item_totals totals_of(item_range part) const {
    item_totals totals{part.size(), ends_[part.end] - ends_[part.begin], 0, 1};
    for (std::size_t item = part.begin; item < part.end; ++item)
      totals.longest = std::max(totals.longest, ends_[item + 1] - ends_[item]);
    return totals;
  }

  std::vector<std::size_t> ends_{0};
  std::vector<item_range> segments_;
  std::vector<item_totals> totals_;
};

/// What bounds a block beside the memory for its indexes.
struct block_limits {
  std::size_t buffer_bytes = 0;  ///< For each pair of a block
  bool is_buffer_on_device = false;
  double most_work = HUGE_VAL;
};

/// Cuts both sides into segments, and returns the budgets that are left beside the buffers of a block.
/// `smallest` is the least that must be indexed together.
inline memory_model cut_segments(matrix_side& rows, matrix_side& columns, bool is_square, const item_totals& smallest,
                                 const block_limits& limits, memory_model rest) {
  std::size_t most_items = unlimited;
  if (limits.buffer_bytes != 0) {
    std::size_t& budget = limits.is_buffer_on_device ? rest.device_budget : rest.host_budget;
    const std::size_t spare =
        left_of(budget, limits.is_buffer_on_device ? rest.device_needs(smallest) : rest.host_needs(smallest)) / 4;
    most_items = std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(spare / limits.buffer_bytes)), 1,
                                         matrix_tuning::most_buffered_items);
    budget = left_of(budget, limits.buffer_bytes * std::min(most_items, rows.all().items) *
                                 std::min(most_items, columns.all().items));
  }
  const bool all_fit = rest.fits(is_square ? rows.all() : rows.all() + columns.all());
  const auto is_small = [&](const item_totals& part) {
    return part.items <= most_items &&
           static_cast<double>(part.items) * static_cast<double>(part.work()) <= limits.most_work &&
           (all_fit || (rest.fits(part + part + part) && rest.fits(part + smallest)));
  };
  rows.cut(is_small);
  columns.cut(is_small);
  return rest;
}

/// Runs of row and column segments whose indexes fit in memory together. For a square matrix they cover the
/// diagonal and what is above it. Those off the diagonal come first, since their indexes serve much of it too.
inline std::vector<tile> plan_panels(const matrix_side& rows, const matrix_side& columns, bool is_square,
                                     const memory_model& memory) {
  std::vector<tile> panels;
  for (std::vector<tile> parts{{{0, rows.segments()}, {0, columns.segments()}}}; !parts.empty();) {
    const tile part = parts.back();
    parts.pop_back();
    const bool on_diagonal = is_square && part.rows == part.columns;
    const item_totals down = rows.in_segments(part.rows);
    const item_totals across = columns.in_segments(part.columns);
    if (part.pairs() == 1 || memory.fits(on_diagonal ? down : down + across)) {
      panels.push_back(part);
      continue;
    }
    const bool splits_rows = part.columns.size() == 1 || (part.rows.size() > 1 && down.work() >= across.work());
    const item_range run = splits_rows ? part.rows : part.columns;
    const item_range first{run.begin, (splits_rows ? rows : columns).middle_segment(run)};
    const item_range second{first.end, run.end};
    if (on_diagonal) {
      parts.insert(parts.end(), {{second, second}, {first, first}, {first, second}});
    } else if (splits_rows) {
      parts.insert(parts.end(), {{second, part.columns}, {first, part.columns}});
    } else {
      parts.insert(parts.end(), {{part.rows, second}, {part.rows, first}});
    }
  }
  return panels;
}

}  // namespace hyperlz::detail
