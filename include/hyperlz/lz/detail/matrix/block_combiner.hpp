#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/block_sink.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz::detail {

/// One block, ready to be counted.
struct indexed_block {
  tile place;   ///< In the caller's matrix
  tile in_job;  ///< The same items as the searcher numbers them
  bool is_square = false;
  bool has_mirror = false;              ///< Its (Y, X) are counted too, after its (X, Y)
  std::span<const std::size_t> places;  ///< Of the job's items in their segments
  std::span<const count_t> complexities;
  std::span<const count_t> lengths;

  [[nodiscard]] bool is_on_diagonal() const { return is_square && place.rows == place.columns; }

  /// Of `complexities` or `lengths`.
  [[nodiscard]] std::vector<double> in_callers_order(std::span<const count_t> values, item_range items) const {
    std::vector<double> ordered(items.size());
    for (std::size_t item = items.begin; item < items.end; ++item) ordered[places[item]] = values[item];
    return ordered;
  }
};

/// What a combiner needs of the steps before it.
struct combiner_needs {
  bool is_empty;  ///< This rank only counts for others
  bool reads_yx;
  bool in_short_steps;
  bool is_on_device;
  std::size_t buffer_bytes;  ///< For each pair of a block
};

/// Turns a block's counts into distances in the caller's order, and hands them to the sink. The calls for a block
/// come in the order below.
class block_combiner {
 public:
  block_combiner() = default;
  block_combiner(const block_combiner&) = delete;
  block_combiner& operator=(const block_combiner&) = delete;
  block_combiner(block_combiner&&) = delete;
  block_combiner& operator=(block_combiner&&) = delete;
  virtual ~block_combiner() = default;

  [[nodiscard]] virtual combiner_needs needs(bool is_square) const = 0;
  virtual void check_storage(std::size_t rows, std::size_t columns, bool is_taken) const = 0;

  [[nodiscard]] virtual bool is_done(const tile& place) const = 0;
  virtual void open(const indexed_block& block) = 0;

  /// Lanes call these two at the same time. The first may give room for counts in the lane's device memory.
  virtual count_t* device_room(std::size_t /*lane*/, std::size_t /*size*/) { return nullptr; }
  virtual void take(bool is_mirror, const tile& pairs, matrix_view<const count_t> counts, std::size_t lane) = 0;

  virtual void close() = 0;
  virtual void deliver() const = 0;
};

/// Where a distance needs c(YX), c(XY) waits in the entry that it is for until the mirror image has been counted too.
/// A float holds only 24 bits exactly, so it carries the count's bits instead of its value.
template <matrix_value Value>
HYPERLZ_HOST_DEVICE Value park(count_t count) {
  Value parked{};
  if constexpr (std::same_as<Value, float>) {
    std::memcpy(&parked, &count, sizeof count);
  } else {
    parked = count;
  }
  return parked;
}

template <matrix_value Value>
HYPERLZ_HOST_DEVICE count_t unpark(Value parked) {
  count_t count = 0;
  if constexpr (std::same_as<Value, float>) {
    std::memcpy(&count, &parked, sizeof count);
  } else {
    count = static_cast<count_t>(parked);
  }
  return count;
}

/// Where a block and its mirror image lie, in host or device memory: in the sink's storage, or in spare buffers.
template <matrix_value Value>
class sink_combiner : public block_combiner {
 public:
  sink_combiner(const block_sink<Value>& sink, bool reads_yx, bool is_on_device)
      : sink_{&sink}, reads_yx_{reads_yx}, is_on_device_{is_on_device} {}

  [[nodiscard]] combiner_needs needs(bool is_square) const final {
    const std::size_t buffers = (is_stored() ? 0U : 1U) + ((is_square ? !is_stored() : reads_yx_) ? 1U : 0U);
    return {sink_->is_empty(), reads_yx_, sink_->in_short_steps, is_on_device_,
            sink_->is_empty() ? 0 : buffers * sizeof(Value)};
  }

  /// `is_taken` is whether any rank's sink wants the matrix.
  void check_storage(std::size_t rows, std::size_t columns, bool is_taken) const final {
    const matrix_view<Value> out = sink_->storage;
    if ((!is_stored() && is_taken) || (out.rows() == rows && out.columns() == columns && out.stride() >= columns &&
                                       (is_stored() || rows * columns == 0)))
      return;
    throw input_error{"the result is " + std::to_string(rows) + " by " + std::to_string(columns) +
                      ", but the storage given is " + std::to_string(out.rows()) + " by " +
                      std::to_string(out.columns()) + " with a stride of " + std::to_string(out.stride())};
  }

  [[nodiscard]] bool is_done(const tile& place) const final { return sink_->is_done && sink_->is_done(place); }

  void open(const indexed_block& block) override {
    block_ = block;
    forward_ = room_for(block.place, is_stored(), false);
    mirror_ = block.has_mirror ? room_for(block.place.mirrored(), is_stored() && block.is_square, true) : forward_;
  }

  void deliver() const final {
    if (!sink_->take) return;
    sink_->take(block_.place, forward_);
    if (block_.is_square && block_.has_mirror) sink_->take(block_.place.mirrored(), mirror_);
  }

 protected:
  [[nodiscard]] const indexed_block& block() const { return block_; }
  [[nodiscard]] matrix_view<Value> values(bool is_mirror) const { return is_mirror ? mirror_ : forward_; }

 private:
  virtual Value* spare(bool is_mirror, std::size_t size) = 0;

  [[nodiscard]] bool is_stored() const { return sink_->storage.data() != nullptr; }

  matrix_view<Value> room_for(const tile& place, bool in_storage, bool is_mirror) {
    if (in_storage)
      return sink_->storage.block(place.rows.begin, place.columns.begin, place.rows.size(), place.columns.size());
    return {spare(is_mirror, place.pairs()), place.rows.size(), place.columns.size()};
  }

  const block_sink<Value>* sink_;
  bool reads_yx_;
  bool is_on_device_;
  indexed_block block_;
  matrix_view<Value> forward_;
  matrix_view<Value> mirror_;
};

}  // namespace hyperlz::detail
