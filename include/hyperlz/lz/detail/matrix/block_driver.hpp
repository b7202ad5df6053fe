#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/detail/matrix/block_plan.hpp>
#include <hyperlz/lz/detail/matrix/matrix_job.hpp>
#include <hyperlz/lz/detail/matrix/tile_scheduler.hpp>
#include <new>
#include <set>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// One block, ready to be counted.
struct indexed_block {
  tile place;   ///< In the caller's matrix
  tile in_job;  ///< The same items as the searcher numbers them
  bool is_square;
  std::span<const std::size_t> places;
  std::span<const count_t> complexities;
  std::function<void(const tile&, const tile_sink&)> count;
  executor_ref host;
};

/// What is wanted of a matrix, apart from the types of its values and its distance.
struct block_orders {
  std::function<void(const indexed_block&)> write;
  std::function<void(const tile&)> deliver;  ///< Hands the block just written to the caller
  std::function<bool(const tile&)> is_done;
  bool needs_mirror;         ///< Also counts (Y, X) for a rectangle's (X, Y)
  std::size_t buffer_bytes;  ///< For each pair of a block
  bool in_short_steps;
};

/// Takes a matrix from its items to its last block.
template <executor Executor, searcher<Executor> Searcher, symbol Symbol>
class block_driver {
  using item_list = std::span<const std::span<const Symbol>>;

 public:
  block_driver(Executor& exec, item_list rows, item_list columns, bool is_square, const Searcher& search,
               const block_orders& orders, const run_options& options)
      : exec_{&exec},
        search_{&search},
        orders_{&orders},
        peers_{peers_of(exec)},
        row_items_{rows},
        column_items_{columns},
        rows_{rows},
        columns_{columns},
        is_square_{is_square},
        memory_{exec, peers_, search, sizeof(Symbol)},
        meter_{options.on_progress, work_of(rows_.all(), columns_.all(), !is_square && orders.needs_mirror)},
        dealer_{exec, meter_} {
    const double whole =
        static_cast<double>(memory_.host_needs(rows_.all() + columns_.all())) +
        4 * static_cast<double>(orders.buffer_bytes * rows.size()) * static_cast<double>(columns.size());
    memory_.host_budget = peers_.least(memory_budget(options.memory, whole));
    if (!memory_.fits(rows_.all() + columns_.all()))
      memory_.measure_alphabet(host_of(exec), rows, is_square ? item_list{} : columns);
  }

  void run() {
    if (row_items_.empty() || column_items_.empty()) return;
    const item_totals longest_row{1, rows_.all().longest, rows_.all().longest, 1};
    const item_totals longest_column{1, columns_.all().longest, columns_.all().longest, 1};
    smallest_job_ = is_square_ && row_items_.size() == 1
                        ? longest_row
                        : longest_row + (is_square_ ? second_longest() : longest_column);
    memory_.require(smallest_job_);
    while (!try_plan()) {
    }
    meter_.finish();
  }

 private:
  static std::uint64_t work_of(const item_totals& rows, const item_totals& columns, bool both_ways) {
    return rows.items * columns.work() + (both_ways ? columns.items * rows.work() : 0);
  }

  [[nodiscard]] item_totals second_longest() const {
    std::size_t longest = 0;
    std::size_t second = 0;
    for (const auto& item : row_items_) {
      second = std::max(second, std::min(longest, item.size()));
      longest = std::max(longest, item.size());
    }
    return {1, second, second, 1};
  }

  /// Returns false after a failed allocation, with the budgets lowered. A communicator cannot replan in step.
  bool try_plan() {
    const auto shrink = [&, this](std::size_t& budget, std::size_t needed, std::size_t least) {
      if (is_in_callers_code_ || meter_.is_stopped() || peers_.size() > 1 || needed <= least || budget <= least) throw;
      budget = std::max(least, std::min(budget, needed) / 2);
      return false;
    };
    finished_in_earlier_plans_ = finished_.size();
    taken_.clear();
    try {
      const memory_model for_indexes = cut_segments();
      for (const tile& panel : plan_panels(rows_, columns_, is_square_, for_indexes)) run_panel(panel);
      return true;
    } catch (const std::bad_alloc&) {
      return shrink(memory_.host_budget, memory_.host_needs(current_) + buffer_bytes_,
                    memory_.host_needs(smallest_job_));
    } catch (const device_error& failure) {
      if (!failure.is_out_of_memory) throw;
      return shrink(memory_.device_budget, memory_.device_needs(current_), memory_.device_needs(smallest_job_));
    }
  }

  /// Returns the budgets that are left beside the buffers of a block.
  memory_model cut_segments() {
    std::size_t most_items = unlimited;
    memory_model rest = memory_;
    if (orders_->buffer_bytes != 0) {
      const std::size_t spare = left_of(memory_.host_budget, memory_.host_needs(smallest_job_)) / 4;
      most_items = std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(spare / orders_->buffer_bytes)), 1, 5120);
      buffer_bytes_ =
          orders_->buffer_bytes * std::min(most_items, row_items_.size()) * std::min(most_items, column_items_.size());
      rest.host_budget = left_of(rest.host_budget, buffer_bytes_);
    }
    // About a second's work, so that an interrupted run loses little.
    const double most_work = orders_->in_short_steps ? std::ldexp(static_cast<double>(dealer_.all_lanes()),
                                                                  device_executor<Executor> ? 36 : 31)
                                                     : HUGE_VAL;
    const bool all_fit = rest.fits(is_square_ ? rows_.all() : rows_.all() + columns_.all());
    const auto is_small = [&, this](const item_totals& part) {
      return part.items <= most_items &&
             static_cast<double>(part.items) * static_cast<double>(part.work()) <= most_work &&
             (all_fit || (rest.fits(part + part + part) && rest.fits(part + smallest_job_)));
    };
    rows_.cut(is_small);
    columns_.cut(is_small);
    return rest;
  }

  bool is_done(const tile& place) {
    is_in_callers_code_ = true;
    const bool done =
        orders_->is_done && orders_->is_done(place) && (!is_square_ || orders_->is_done(place.mirrored()));
    is_in_callers_code_ = false;
    return peers_.any(done);
  }

  /// Also counts the work of a block that an earlier run did.
  bool is_wanted(std::size_t row, std::size_t column) {
    const tile place{rows_.segment(row), columns_.segment(column)};
    const auto earlier = std::span{finished_}.first(finished_in_earlier_plans_);
    if (!taken_.emplace(row, column).second ||
        std::ranges::any_of(earlier, [&](const tile& done) { return done.contains(place); }))
      return false;
    if (!is_done(place)) return true;
    meter_.advance(work_of(rows_.in_segments({row, row + 1}), columns_.in_segments({column, column + 1}),
                           is_square_ ? row != column : orders_->needs_mirror));
    return false;
  }

  /// Indexes a panel's segments, and does every block among them that is still wanted.
  void run_panel(const tile& panel) {
    const bool on_diagonal = is_square_ && panel.rows == panel.columns;
    std::vector<std::size_t> numbers;
    std::vector<item_list> segments;
    const auto add_segments = [&](const matrix_side& side, item_range run, item_list items) {
      for (std::size_t number = run.begin; number < run.end; ++number) {
        numbers.push_back(number);
        segments.push_back(items.subspan(side.segment(number).begin, side.segment(number).size()));
      }
    };
    add_segments(rows_, panel.rows, row_items_);
    if (!on_diagonal) add_segments(columns_, panel.columns, column_items_);
    std::vector<std::pair<std::size_t, std::size_t>> wanted;
    for (std::size_t down = 0; down < (is_square_ ? numbers.size() : panel.rows.size()); ++down) {
      for (std::size_t across = is_square_ ? down : panel.rows.size(); across < numbers.size(); ++across) {
        if (is_wanted(numbers[down], numbers[across])) wanted.emplace_back(down, across);
      }
    }
    if (wanted.empty()) return;

    current_ = rows_.in_segments(panel.rows) + (on_diagonal ? item_totals{} : columns_.in_segments(panel.columns));
    const matrix_job job{host_of(*exec_), segments};
    const auto index = search_->index(*exec_, job.items());
    const auto& complexities = index.complexities();
    const auto count = [&, this](const tile& whole, const tile_sink& sink) {
      dealer_.deal(job.items(), index, whole, sink);
    };
    for (const auto& [down, across] : wanted) {
      const tile place{rows_.segment(numbers[down]), columns_.segment(numbers[across])};
      orders_->write({place,
                      {job.segment(down), job.segment(across)},
                      is_square_,
                      job.places(),
                      complexities,
                      count,
                      executor_ref{host_of(*exec_)}});
      finished_.push_back(place);
      is_in_callers_code_ = true;
      orders_->deliver(place);
      is_in_callers_code_ = false;
    }
  }

  Executor* exec_;
  const Searcher* search_;
  const block_orders* orders_;
  communicator peers_;
  item_list row_items_;
  item_list column_items_;
  matrix_side rows_;
  matrix_side columns_;
  bool is_square_;
  memory_model memory_;
  progress_meter meter_;
  tile_scheduler<Executor> dealer_;
  item_totals smallest_job_;
  item_totals current_;
  std::size_t buffer_bytes_ = 0;
  std::set<std::pair<std::size_t, std::size_t>> taken_;  ///< The segments of blocks in this plan
  std::vector<tile> finished_;
  std::size_t finished_in_earlier_plans_ = 0;
  bool is_in_callers_code_ = false;  ///< Its failure to allocate is no reason to replan
};

}  // namespace hyperlz::detail
