#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/lz/block_sink.hpp>
#include <hyperlz/lz/detail/matrix/block_driver.hpp>
#include <hyperlz/lz/distances.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Turns a block's counts into distances in the caller's order. Where a distance needs c(YX), c(XY) waits in the
/// entry that it is for until the mirror image has been counted too.
template <matrix_value Value, distance Distance>
class matrix_writer {
 public:
  matrix_writer(const block_sink<Value>& sink, const Distance& measure) : sink_{&sink}, measure_{measure} {}

  [[nodiscard]] block_orders orders(bool is_square, const communicator& peers) {
    const std::size_t buffers = (is_stored() ? 0U : 1U) + ((is_square ? !is_stored() : needs_yx<Distance>) ? 1U : 0U);
    return {[this](const indexed_block& block) { write(block); },
            [this, is_square](const tile& place) { deliver(place, is_square); },
            sink_->is_done,
            needs_yx<Distance>,
            peers.most(sink_->is_empty() ? 0 : buffers * sizeof(Value)),
            peers.any(sink_->in_short_steps)};
  }

 private:
  static constexpr std::size_t side = 64;
  using square = std::array<std::array<Value, side + 4>, side>;  ///< Padded, so that a column spreads over the cache

  [[nodiscard]] bool is_stored() const { return sink_->storage.data() != nullptr; }

  matrix_view<Value> room_for(const tile& place, bool in_storage, buffer<Value>& spare) const {
    if (in_storage)
      return sink_->storage.block(place.rows.begin, place.columns.begin, place.rows.size(), place.columns.size());
    spare.resize(place.pairs());
    return {spare.data(), place.rows.size(), place.columns.size()};
  }

  void write(const indexed_block& block) {
    const bool on_diagonal = block.is_square && block.place.rows == block.place.columns;
    const bool has_mirror = !on_diagonal && (block.is_square || needs_yx<Distance>);
    if (sink_->is_empty()) {
      block.count(block.in_job, {});
      if (has_mirror) block.count(block.in_job.mirrored(), {});
      return;
    }
    const matrix_view<Value> forward = room_for(block.place, is_stored(), forward_);
    const matrix_view<Value> mirror =
        has_mirror ? room_for(block.place.mirrored(), is_stored() && block.is_square, mirror_) : forward;
    count_into(block, block.in_job, forward);
    if (has_mirror) count_into(block, block.in_job.mirrored(), mirror);
    if constexpr (needs_yx<Distance>) combine(block, forward, mirror, on_diagonal);
  }

  void deliver(const tile& place, bool is_square) {
    if (!sink_->take) return;
    sink_->take(place, room_for(place, is_stored(), forward_));
    if (is_square && place.rows != place.columns)
      sink_->take(place.mirrored(), room_for(place.mirrored(), is_stored(), mirror_));
  }

  void count_into(const indexed_block& block, const tile& whole, matrix_view<Value> out) const {
    block.count(whole, [&, this](const tile& pairs, matrix_view<const count_t> counts) {
      const std::size_t* places = &block.places[pairs.columns.begin];
      const count_t* of_y = &block.complexities[pairs.columns.begin];
      for (std::size_t x = pairs.rows.begin; x < pairs.rows.end; ++x) {
        const std::span<const count_t> joint = counts.row(x - pairs.rows.begin);
        const double of_x = block.complexities[x];
        Value* row = &out(block.places[x], 0);
        // Apart from the scattering, the formula's divisions can go side by side.
        std::array<Value, 256> values;  // NOLINT(*-member-init): written before it is read
        for (std::size_t first = 0; first < joint.size(); first += values.size()) {
          const std::size_t count = std::min(values.size(), joint.size() - first);
          for (std::size_t y = first; y < first + count; ++y)
            values[y - first] = needs_yx<Distance> ? park(joint[y]) : evaluate(of_x, of_y[y], joint[y], 0);
          for (std::size_t y = first; y < first + count; ++y) row[places[y]] = values[y - first];
        }
      }
    });
  }

  void combine(const indexed_block& block, matrix_view<Value> forward, matrix_view<Value> mirror,
               bool on_diagonal) const {
    const auto in_callers_order = [&](item_range items) {
      std::vector<double> counts(items.size());
      for (std::size_t item = items.begin; item < items.end; ++item)
        counts[block.places[item]] = block.complexities[item];
      return counts;
    };
    const std::vector<double> of_x = in_callers_order(block.in_job.rows);
    const std::vector<double> of_y = in_callers_order(block.in_job.columns);
    block.host.run(divide_up(of_x.size(), side), [&, this](std::size_t band, std::size_t /*lane*/) {
      const std::size_t top = band * side;
      const std::size_t height = std::min(side, of_x.size() - top);
      square across;  // NOLINT(*-member-init): written before it is read
      square down;    // NOLINT(*-member-init)
      for (std::size_t left = on_diagonal ? top : 0; left < of_y.size(); left += side) {
        const std::size_t width = std::min(side, of_y.size() - left);
        const matrix_view<Value> here = forward.block(top, left, height, width);
        const matrix_view<Value> there = mirror.block(left, top, width, height);
        const bool needs_both = block.is_square && here.data() != there.data();
        const std::size_t ahead = left + side < of_y.size() ? left + side : left;
        const std::size_t next = std::min(side, of_y.size() - ahead);
        transpose(there, across);
        if (needs_both) transpose(here, down);
        finish(here, across, &of_x[top], &of_y[left], forward.block(top, ahead, height, next));
        if (needs_both) finish(there, down, &of_y[left], &of_x[top], mirror.block(ahead, top, next, height));
      }
    });
  }

  static void transpose(matrix_view<Value> from, square& to) {
    for (std::size_t row = 0; row < from.rows(); ++row) {
      for (std::size_t column = 0; column < from.columns(); ++column) to[column][row] = from(row, column);
    }
  }

  /// `next` is fetched meanwhile: its rows are too short and too far apart for the hardware to foresee.
  void finish(matrix_view<Value> part, const square& mirrored, const double* of_x, const double* of_y,
              matrix_view<Value> next) const {
    for (std::size_t x = 0; x < part.rows(); ++x) {
      for (std::size_t y = 0; y < next.columns() && x < next.rows(); y += 64 / sizeof(Value))
        __builtin_prefetch(&next(x, y), 0, 2);
      Value* row = &part(x, 0);
      const double own = of_x[x];
      for (std::size_t y = 0; y < part.columns(); ++y)
        row[y] = evaluate(own, of_y[y], unpark(row[y]), unpark(mirrored[x][y]));
    }
  }

  [[nodiscard]] Value evaluate(double x, double y, double xy, double yx) const {
    return static_cast<Value>(measure_(pair_complexity{x, y, xy, yx}));
  }

  // A float holds only 24 bits exactly, so it carries the count's bits instead of its value.
  static Value park(count_t count) {
    if constexpr (std::same_as<Value, float>) {
      return std::bit_cast<float>(count);
    } else {
      return count;
    }
  }

  static double unpark(Value parked) {
    if constexpr (std::same_as<Value, float>) {
      return std::bit_cast<count_t>(parked);
    } else {
      return parked;
    }
  }

  const block_sink<Value>* sink_;
  Distance measure_;
  buffer<Value> forward_;
  buffer<Value> mirror_;
};

}  // namespace hyperlz::detail
