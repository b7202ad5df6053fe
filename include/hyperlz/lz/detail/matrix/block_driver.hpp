#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/lz/detail/matrix/block_combiner.hpp>
#include <hyperlz/lz/detail/matrix/block_plan.hpp>
#include <hyperlz/lz/detail/matrix/matrix_job.hpp>
#include <hyperlz/lz/detail/matrix/tile_scheduler.hpp>
#include <new>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Takes a matrix through its steps, one way: plan the blocks, schedule each one's tiles, count them, combine the
/// counts and deliver the block. If an allocation fails, it plans the rest again with less memory.
class block_driver {
 public:
  /// The columns are the rows again if they are null.
  block_driver(const matrix_backend& backend, const item_list& rows, const item_list* columns, block_combiner& combiner,
               const run_options& options)
      : backend_{&backend},
        combiner_{&combiner},
        peers_{backend.peers()},
        source_{&rows},
        row_items_{rows.items},
        column_items_{(columns != nullptr ? *columns : rows).items},
        rows_{row_items_},
        columns_{column_items_},
        is_square_{columns == nullptr},
        needs_{combiner.needs(is_square_)},
        memory_{backend, peers_, rows.packer.symbol_bytes},
        meter_{options.on_progress, work_of(rows_.all(), columns_.all(), !is_square_ && needs_.reads_yx)},
        scheduler_{backend, meter_},
        limits_{peers_.most(needs_.buffer_bytes), needs_.is_on_device} {
    if (peers_.any(needs_.in_short_steps))
      limits_.most_work =
          static_cast<double>(scheduler_.all_lanes()) * matrix_tuning::short_step(backend.device_memory.has_value());
    const double whole =
        static_cast<double>(memory_.host_needs(rows_.all() + columns_.all())) +
        4 * static_cast<double>(limits_.buffer_bytes * row_items_.size()) * static_cast<double>(column_items_.size());
    memory_.host_budget = peers_.least(memory_budget(options.memory, whole));
    if (!memory_.fits(rows_.all() + columns_.all())) memory_.measure_alphabet(rows, columns);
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
    for (const item_view& item : row_items_) {
      second = std::max(second, std::min(longest, item.size()));
      longest = std::max(longest, item.size());
    }
    return {1, second, second, 1};
  }

  /// Returns false after a failed allocation, with the budgets lowered. Several ranks cannot replan in step.
  bool try_plan() {
    const auto shrink = [&, this](std::size_t& budget, std::size_t needed, std::size_t least) {
      if (is_in_callers_code_ || meter_.is_stopped() || peers_.size() > 1 || needed <= least || budget <= least) throw;
      budget = std::max(least, std::min(budget, needed) / 2);
      return false;
    };
    finished_in_earlier_plans_ = finished_.size();
    taken_.clear();
    const memory_model rest = cut_segments(rows_, columns_, is_square_, smallest_job_, limits_, memory_);
    try {
      for (const tile& panel : plan_panels(rows_, columns_, is_square_, rest)) run_panel(panel);
      return true;
    } catch (const std::bad_alloc&) {
      return shrink(memory_.host_budget, memory_.host_needs(current_) + (memory_.host_budget - rest.host_budget),
                    memory_.host_needs(smallest_job_));
    } catch (const device_error& failure) {
      if (!failure.is_out_of_memory) throw;
      return shrink(memory_.device_budget,
                    memory_.device_needs(current_) + (memory_.device_budget - rest.device_budget),
                    memory_.device_needs(smallest_job_));
    }
  }

  bool is_done(const tile& place) {
    is_in_callers_code_ = true;
    const bool done = combiner_->is_done(place) && (!is_square_ || combiner_->is_done(place.mirrored()));
    is_in_callers_code_ = false;
    return peers_.any(done);
  }

  [[nodiscard]] bool has_mirror(const tile& place) const {
    return is_square_ ? place.rows != place.columns : needs_.reads_yx;
  }

  /// Also counts the work of a block that an earlier run did.
  bool is_wanted(std::size_t row, std::size_t column) {
    const tile place{rows_.segment(row), columns_.segment(column)};
    const auto earlier = std::span{finished_}.first(finished_in_earlier_plans_);
    if (!taken_.emplace(row, column).second ||
        std::ranges::any_of(earlier, [&](const tile& done) { return done.contains(place); }))
      return false;
    if (!is_done(place)) return true;
    meter_.advance(
        work_of(rows_.in_segments({row, row + 1}), columns_.in_segments({column, column + 1}), has_mirror(place)));
    return false;
  }

  /// Indexes a panel's segments, and does every block among them that is still wanted.
  void run_panel(const tile& panel) {
    const bool on_diagonal = is_square_ && panel.rows == panel.columns;
    std::vector<std::size_t> numbers;
    std::vector<std::span<const item_view>> segments;
    const auto add_segments = [&](const matrix_side& side, item_range run, std::span<const item_view> items) {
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
    const matrix_job job{*backend_, *source_, segments};
    const any_index index = backend_->index(job.items());
    std::vector<count_t> lengths(job.items().size());
    for (std::size_t item = 0; item < lengths.size(); ++item) lengths[item] = job.items()[item].size();
    for (const auto& [down, across] : wanted) {
      const tile place{rows_.segment(numbers[down]), columns_.segment(numbers[across])};
      run_block(job.items(), index,
                {place,
                 {job.segment(down), job.segment(across)},
                 is_square_,
                 has_mirror(place),
                 job.places(),
                 index.complexities(),
                 lengths});
    }
  }

  void run_block(const packed_corpus& items, const any_index& index, const indexed_block& block) {
    const auto count = [&, this](bool is_mirror) {
      const tile_sink combine = [&, this](const tile& pairs, matrix_view<const count_t> counts, std::size_t lane) {
        combiner_->take(is_mirror, pairs, counts, lane);
      };
      scheduler_.deal(items, index, is_mirror ? block.in_job.mirrored() : block.in_job,
                      needs_.is_empty ? nullptr : combine,
                      [this](std::size_t lane, std::size_t size) { return combiner_->device_room(lane, size); });
    };
    if (!needs_.is_empty) combiner_->open(block);
    count(false);
    if (block.has_mirror) count(true);
    if (!needs_.is_empty) combiner_->close();
    finished_.push_back(block.place);
    is_in_callers_code_ = true;
    combiner_->deliver();
    is_in_callers_code_ = false;
  }

  const matrix_backend* backend_;
  block_combiner* combiner_;
  communicator peers_;
  const item_list* source_;
  std::span<const item_view> row_items_;
  std::span<const item_view> column_items_;
  matrix_side rows_;
  matrix_side columns_;
  bool is_square_;
  combiner_needs needs_;
  memory_model memory_;
  progress_meter meter_;
  tile_scheduler scheduler_;
  block_limits limits_;
  item_totals smallest_job_;
  item_totals current_;
  std::set<std::pair<std::size_t, std::size_t>> taken_;  ///< The segments of blocks in this plan
  std::vector<tile> finished_;
  std::size_t finished_in_earlier_plans_ = 0;
  bool is_in_callers_code_ = false;  ///< Its failure to allocate is no reason to replan
};

}  // namespace hyperlz::detail
