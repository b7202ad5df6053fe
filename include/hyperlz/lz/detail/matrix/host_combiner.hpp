#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/any_distance.hpp>
#include <hyperlz/lz/detail/matrix/block_combiner.hpp>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

template <matrix_value Value>
class host_combiner final : public sink_combiner<Value> {
 public:
  host_combiner(executor_ref exec, const block_sink<Value>& sink, any_distance measure)
      : sink_combiner<Value>{sink, measure.reads_yx(), false}, exec_{std::move(exec)}, measure_{std::move(measure)} {}

  void take(bool is_mirror, const tile& pairs, matrix_view<const count_t> counts, std::size_t /*lane*/) override {
    const indexed_block& block = this->block();
    const matrix_view<Value> out = this->values(is_mirror);
    const std::size_t* places = &block.places[pairs.columns.begin];
    const auto own = block.complexities.subspan(pairs.columns.begin, pairs.columns.size());
    const std::vector<double> of_y{own.begin(), own.end()};
    const auto own_lengths = block.lengths.subspan(pairs.columns.begin, pairs.columns.size());
    const std::vector<double> y_lengths{own_lengths.begin(), own_lengths.end()};
    for (std::size_t x = pairs.rows.begin; x < pairs.rows.end; ++x) {
      const std::span<const count_t> joint = counts.row(x - pairs.rows.begin);
      Value* row = &out(block.places[x], 0);
      if (measure_.reads_yx()) {
        for (std::size_t y = 0; y < joint.size(); ++y) row[places[y]] = park<Value>(joint[y]);
        continue;
      }
      // Apart from the scattering, the formula's divisions can go side by side.
      std::array<double, 256> values;  // NOLINT(*-member-init): written before it is read
      for (std::size_t first = 0; first < joint.size(); first += values.size()) {
        const std::size_t count = std::min(values.size(), joint.size() - first);
        measure_({static_cast<double>(block.complexities[x]), &of_y[first], &joint[first], nullptr, count,
                  static_cast<double>(block.lengths[x]), &y_lengths[first]},
                 values.data());
        for (std::size_t y = 0; y < count; ++y) row[places[first + y]] = static_cast<Value>(values[y]);
      }
    }
  }

  void close() override {
    if (!measure_.reads_yx()) return;
    const indexed_block& block = this->block();
    const matrix_view<Value> forward = this->values(false);
    const matrix_view<Value> mirror = this->values(true);
    const std::vector<double> of_x = block.in_callers_order(block.complexities, block.in_job.rows);
    const std::vector<double> of_y = block.in_callers_order(block.complexities, block.in_job.columns);
    const std::vector<double> x_lengths = block.in_callers_order(block.lengths, block.in_job.rows);
    const std::vector<double> y_lengths = block.in_callers_order(block.lengths, block.in_job.columns);
    exec_.run(divide_up(of_x.size(), side), [&, this](std::size_t band, std::size_t /*lane*/) {
      const std::size_t top = band * side;
      const std::size_t height = std::min(side, of_x.size() - top);
      square across;  // NOLINT(*-member-init): written before it is read
      square down;    // NOLINT(*-member-init)
      for (std::size_t left = block.is_on_diagonal() ? top : 0; left < of_y.size(); left += side) {
        const std::size_t width = std::min(side, of_y.size() - left);
        const matrix_view<Value> here = forward.block(top, left, height, width);
        const matrix_view<Value> there = mirror.block(left, top, width, height);
        const bool needs_both = block.is_square && here.data() != there.data();
        const std::size_t ahead = left + side < of_y.size() ? left + side : left;
        const std::size_t next = std::min(side, of_y.size() - ahead);
        transpose(there, across);
        if (needs_both) transpose(here, down);
        const own_counts xs{&of_x[top], &x_lengths[top]};
        const own_counts ys{&of_y[left], &y_lengths[left]};
        finish(here, across, xs, ys, forward.block(top, ahead, height, next));
        if (needs_both) finish(there, down, ys, xs, mirror.block(ahead, top, next, height));
      }
    });
  }

 private:
  static constexpr std::size_t side = 64;
  using square = std::array<std::array<count_t, side + 4>, side>;  ///< Padded, so that a column spreads over the cache

  struct own_counts {
    const double* complexities;
    const double* lengths;
  };

  Value* spare(bool is_mirror, std::size_t size) override {
    buffer<Value>& memory = spares_[is_mirror ? 1 : 0];
    memory.resize(size);
    return memory.data();
  }

  static void transpose(matrix_view<Value> from, square& to) {
    for (std::size_t row = 0; row < from.rows(); ++row) {
      for (std::size_t column = 0; column < from.columns(); ++column) to[column][row] = unpark(from(row, column));
    }
  }

  /// `next` is fetched meanwhile: its rows are too short and too far apart for the hardware to foresee.
  void finish(matrix_view<Value> part, const square& mirrored, own_counts xs, own_counts ys,
              matrix_view<Value> next) const {
    std::array<count_t, side> joint;  // NOLINT(*-member-init): written before it is read
    std::array<double, side> values;  // NOLINT(*-member-init)
    for (std::size_t x = 0; x < part.rows(); ++x) {
      for (std::size_t y = 0; y < next.columns() && x < next.rows(); y += 64 / sizeof(Value))
        __builtin_prefetch(&next(x, y), 0, 2);
      Value* row = &part(x, 0);
      for (std::size_t y = 0; y < part.columns(); ++y) joint[y] = unpark(row[y]);
      measure_({xs.complexities[x], ys.complexities, joint.data(), mirrored[x].data(), part.columns(), xs.lengths[x],
                ys.lengths},
               values.data());
      for (std::size_t y = 0; y < part.columns(); ++y) row[y] = static_cast<Value>(values[y]);
    }
  }

  executor_ref exec_;
  any_distance measure_;
  std::array<buffer<Value>, 2> spares_;
};

}  // namespace hyperlz::detail
