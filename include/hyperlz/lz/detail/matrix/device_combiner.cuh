#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <hyperlz/lz/detail/matrix/block_combiner.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

template <class Value, class Distance>
struct scatter_counts {  // NOLINT(*-member-init): always given in full
  using index_type = std::size_t;
  Distance measure;
  const count_t* counts;
  tile pairs;
  const std::size_t* places;
  const count_t* complexities;
  const count_t* lengths;
  matrix_view<Value> out;

  __device__ void operator()(std::size_t at) const {
    const std::size_t x = pairs.rows.begin + at / pairs.columns.size();
    const std::size_t y = pairs.columns.begin + at % pairs.columns.size();
    if constexpr (needs_yx<Distance>) {
      out(places[x], places[y]) = park<Value>(counts[at]);
    } else {
      out(places[x], places[y]) = static_cast<Value>(measure(pair_complexity{
          static_cast<double>(complexities[x]), static_cast<double>(complexities[y]), static_cast<double>(counts[at]),
          0, static_cast<double>(lengths[x]), static_cast<double>(lengths[y])}));
    }
  }
};

/// A thread finishes an entry and its mirror image.
template <class Value, class Distance>
struct finish_parked {
  using index_type = std::size_t;
  Distance measure;
  const double* of_x;
  const double* of_y;
  const double* x_lengths;
  const double* y_lengths;
  matrix_view<Value> forward;
  matrix_view<Value> mirror;
  bool is_square;

  __device__ void operator()(std::size_t at) const {
    const std::size_t x = at / forward.columns();
    const std::size_t y = at % forward.columns();
    if (forward.data() == mirror.data() && y < x) return;
    const double xy = unpark(forward(x, y));
    const double yx = unpark(mirror(y, x));
    const pair_complexity counts{of_x[x], of_y[y], xy, yx, x_lengths[x], y_lengths[y]};
    forward(x, y) = static_cast<Value>(measure(counts));
    if (is_square) mirror(y, x) = static_cast<Value>(measure(counts.mirrored()));
  }
};

/// For a sink whose views are of the first device's memory. The distance runs there.
template <matrix_value Value, class Distance>
class device_combiner final : public sink_combiner<Value> {
 public:
  device_combiner(const gpu::device_ref& devices, const block_sink<Value>& sink, const Distance& measure)
      : sink_combiner<Value>{sink, needs_yx<Distance>, true},
        devices_{&devices},
        measure_{measure},
        rooms_(devices.lanes()) {}

  void open(const indexed_block& block) override {
    sink_combiner<Value>::open(block);
    places_ = {first(), block.places};
    complexities_ = {first(), block.complexities};
    lengths_ = {first(), block.lengths};
    first().wait();
  }

  count_t* device_room(std::size_t lane, std::size_t size) override {
    rooms_[lane] = {devices_->queue(lane), size};
    return rooms_[lane].data();
  }

  void take(bool is_mirror, const tile& pairs, matrix_view<const count_t> counts, std::size_t lane) override {
    const bool is_on_first = devices_->device_of(lane) == 0;
    if (!is_on_first) devices_->queue(lane).wait();
    const gpu::stream& queue = is_on_first ? devices_->queue(lane) : first();
    // Counts from the host or from another device come over first.
    const bool is_in_place = is_on_first && counts.data() == rooms_[lane].data();
    const gpu::device_buffer<count_t> copy{queue, std::span{counts.data(), is_in_place ? 0 : pairs.pairs()}};
    gpu::for_each(
        queue, pairs.pairs(),
        scatter_counts<Value, Distance>{measure_, is_in_place ? counts.data() : copy.data(), pairs, places_.data(),
                                        complexities_.data(), lengths_.data(), this->values(is_mirror)});
    queue.wait();
    rooms_[lane] = {};
  }

  void close() override {
    if constexpr (needs_yx<Distance>) {
      const indexed_block& block = this->block();
      const gpu::device_buffer<double> of_x{first(), block.in_callers_order(block.complexities, block.in_job.rows)};
      const gpu::device_buffer<double> of_y{first(), block.in_callers_order(block.complexities, block.in_job.columns)};
      const gpu::device_buffer<double> x_lengths{first(), block.in_callers_order(block.lengths, block.in_job.rows)};
      const gpu::device_buffer<double> y_lengths{first(), block.in_callers_order(block.lengths, block.in_job.columns)};
      gpu::for_each(
          first(), block.place.pairs(),
          finish_parked<Value, Distance>{measure_, of_x.data(), of_y.data(), x_lengths.data(), y_lengths.data(),
                                         this->values(false), this->values(true), block.is_square});
      first().wait();
    }
  }

 private:
  [[nodiscard]] const gpu::stream& first() const { return devices_->queue(0); }

  Value* spare(bool is_mirror, std::size_t size) override {
    gpu::device_buffer<Value>& memory = spares_[is_mirror ? 1 : 0];
    if (memory.size() < size) {
      memory = {};  // so that the old and the new are not held at once
      memory = {first(), size};
    }
    return memory.data();
  }

  const gpu::device_ref* devices_;
  Distance measure_;
  std::vector<gpu::device_buffer<count_t>> rooms_;  ///< By lane
  std::array<gpu::device_buffer<Value>, 2> spares_;
  gpu::device_buffer<std::size_t> places_;
  gpu::device_buffer<count_t> complexities_;
  gpu::device_buffer<count_t> lengths_;
};

}  // namespace hyperlz::detail
