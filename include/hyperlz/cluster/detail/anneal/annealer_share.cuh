#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <hyperlz/cluster/detail/anneal/centre_steps.hpp>
#include <hyperlz/cluster/detail/anneal/device_passes.cuh>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/exec/detail/staged_copy.cuh>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// The points of a fit, as one device reaches them.
struct reached_points {
  point_source points;
  bool is_streamed;  ///< They stay in host memory
  std::size_t room;  ///< Bytes of device memory that are left beside them
};

/// One device's rows of the points, and its copy of the centres. Calls queue their work, and wait only for what they
/// return.
template <class Devices>
class annealer_share {
  template <class T>
  using array = gpu::device_buffer<T>;

 public:
  annealer_share(const Devices& devices, std::size_t device, const reached_points& all, std::span<const double> weights,
                 item_range rows, std::uint32_t clusters)
      : devices_{&devices},
        device_{device},
        queue_{devices.queue(device)},
        all_{all},
        weights_{weights},
        rows_{rows},
        state_{clusters, all.points.dimensions},
        padded_{divide_up<std::size_t>(all.points.dimensions, product_shape::step) * product_shape::step},
        chunk_size_{rows_at_once()} {}

  /// The bits of a square, which keep its order and put NaN last.
  std::uint64_t farthest_from(std::span<const double> origin) {
    const array<double> copy{queue_, origin};
    const array<unsigned long long> most{queue_, 1};  // NOLINT(*-runtime-int)
    most.fill_bytes(0);
    each_chunk({}, [&, this](const point_chunk& chunk) {
      for_each_team(queue_, runs_of(chunk.slots()), find_farthest{chunk.source.points, copy.data(), most.data()});
    });
    return most.to_host().front();
  }

  void prepare(const frame& units, double mass) {
    const frame_shifts shifts{units};
    shift_ = {queue_, shifts.doubles};
    single_shift_ = {queue_, shifts.singles};
    scale_ = units.scale;
    const std::size_t clusters = state_.clusters;
    const std::size_t values = clusters * state_.dimensions;
    const std::size_t tiled = divide_up<std::size_t>(clusters, product_shape::side) * product_shape::side;
    centres = {queue_, values};
    centre_terms_ = {queue_, std::vector<narrow_terms>(tiled)};
    narrow_centres_ = {queue_, tiled * padded_};
    narrow_centres_.fill_bytes(0);
    narrow_points_ = {queue_, chunk_size_ * padded_};
    point_terms_ = {queue_, chunk_size_};
    keys_ = {queue_, chunk_size_ * keys_a_point()};
    tally_table table{nullptr, state_.dimensions, tally_scale(mass)};
    if (mass > 0) {
      axes_ = {queue_, values};
      halves_ = {queue_, 2 * values};
      states = {queue_, clusters};
      by_loss_ = {queue_, clusters};
      tallies = {queue_, clusters * table.row_size()};
      members_ = {queue_, remembers() ? rows_.size() : chunk_size_};
      entries_ = {queue_, 4 * shortlist::length * chunk_size_};
    }
    table.words = tallies.data();
    state_ = {state_.clusters, state_.dimensions, centres.data(),       axes_.data(), halves_.data(),
              states.data(),   by_loss_.data(),   centre_terms_.data(), table};
    if (mass > 0) for_each_team(queue_, clusters, set_first_state{state_});
  }

  void place(std::span<const float> values) {
    queue_.copy(centres.data(), values.data(), values.size_bytes());
    narrow_centres(false);
  }

  void tally(const pass_plan& plan) {
    tallies.fill_bytes(0);
    each_chunk(plan.batch, [&, this](const point_chunk& chunk) {
      // Few centres would often fall into one of a pass's groups.
      const key_table keys =
          state_.clusters < product_shape::side ? keys_of<exact_depth>(chunk) : keys_of<pass_depth>(chunk);
      membership* members = members_.data() + (remembers() ? chunk.first - rows_.begin : 0);
      const std::size_t count = chunk.slots() * shortlist::length;
      cub::DoubleBuffer<std::uint32_t> owners{entries_.data(), entries_.data() + count};
      cub::DoubleBuffer<std::uint32_t> entries{entries_.data() + 2 * count, entries_.data() + 3 * count};
      for_each_team(
          queue_, runs_of(chunk.slots()),
          share_points{chunk, keys, point_terms_.data(), state_, plan, members, {owners.Current(), entries.Current()}});
      gpu::run_cub(queue_, [&, this](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, owners, entries, static_cast<std::uint32_t>(count), 0,
                                               static_cast<int>(bits_for(state_.clusters)), queue_.handle);
      });
      for_each_team(queue_, runs_of(count),
                    tally_entries{chunk, {owners.Current(), entries.Current()}, members, state_, plan.tracks_splits});
    });
  }

  void step(const pass_plan& plan) {
    if (plan.step == 0) return;
    step_centres(state_, plan, [this](const auto& body) { for_each_team(queue_, state_.clusters, body); });
    narrow_centres(all_.points.row_scales != nullptr);
  }

  /// Writes its part of `objectives`, which has one for each 32 of all points. Returns `labelling::has_weight`.
  std::vector<std::int64_t> label(const matrix<double>& exact, const point_outputs& wanted,
                                  std::span<double> objectives) {
    const array<double> copy{queue_, exact.values()};
    const array<std::int64_t> has_weight{queue_, exact.rows()};
    has_weight.fill_bytes(0);
    each_chunk({}, [&, this](const point_chunk& chunk) {
      const array<std::uint32_t> nearest{queue_, wanted.nearest != nullptr ? chunk.slots() : 0};
      const array<double> to_nearest{queue_, wanted.to_nearest != nullptr ? chunk.slots() : 0};
      const array<double> parts{queue_, runs_of(chunk.slots())};
      for_each_team(queue_, parts.size(),
                    label_points{chunk,
                                 keys_of<exact_depth>(chunk),
                                 copy.data(),
                                 {.nearest = nearest.data(), .to_nearest = to_nearest.data()},
                                 parts.data(),
                                 has_weight.data()});
      const auto fetch = [&, this]<class T>(const array<T>& from, T* out) {
        if (out == nullptr) return;
        if (wanted.is_on_device) return queue_.copy(out + chunk.first, from.data(), from.size() * sizeof(T));
        staged_copy(*devices_, device_, out + chunk.first, from.data(), from.size() * sizeof(T),
                    cudaMemcpyDeviceToHost);
      };
      fetch(nearest, wanted.nearest);
      fetch(to_nearest, wanted.to_nearest);
      parts.copy_to(objectives.subspan(runs_of(chunk.first), parts.size()));
    });
    return has_weight.to_host();
  }

  static std::size_t runs_of(std::size_t count) { return divide_up<std::size_t>(count, gpu::warp_size); }

  array<float> centres;
  array<cluster_state> states;
  array<std::int64_t> tallies;

 private:
  [[nodiscard]] bool remembers() const { return anneal_tuning::remembers(all_.points.size, state_.clusters); }

  [[nodiscard]] std::size_t keys_a_point() const {
    return std::size_t{divide_up(state_.clusters, panel_centres)} * product_shape::classes * exact_depth;
  }

  [[nodiscard]] std::size_t rows_at_once() const {
    constexpr std::size_t unit = anneal_tuning::most_stride;
    // For each value of a centre: itself, its axis and halves, its tallies, and its narrow and exact copies.
    const std::size_t fixed = (state_.clusters + product_shape::side) * (padded_ * 50 + 128) +
                              (remembers() ? rows_.size() * sizeof(membership) : 0);
    const std::size_t scratch =
        padded_ * sizeof(float16) + keys_a_point() * sizeof(float) + sizeof(narrow_terms) + sizeof(membership) + 112;
    const std::size_t each = scratch + (all_.is_streamed ? all_.points.stride * all_.points.value_bytes() : 0);
    const std::size_t fitting = left_of(all_.room / 4 * 3, fixed) / each;  // the rest is for gaps in the pool
    if (fitting < std::min(unit, rows_.size())) {
      throw limit_error{"these centres need " + describe_bytes(static_cast<double>(fixed + unit * each) * 4 / 3) +
                        " of a GPU's memory, and there are " + describe_bytes(static_cast<double>(all_.room))};
    }
    const std::size_t most = std::min(fitting, anneal_tuning::most_device_scratch / scratch);
    return rows_.size() <= most ? rows_.size() : std::min(rows_.size(), std::max(most / unit, std::size_t{1}) * unit);
  }

  /// What was brought for a chunk stays until another comes, so a share of one chunk is brought and narrowed once.
  template <std::invocable<const point_chunk&> Visit>
  void each_chunk(point_batch batch, const Visit& visit) {
    for (std::size_t first = rows_.begin; first < rows_.end; first += chunk_size_) {
      point_source points = all_.points.part(first, std::min(chunk_size_, rows_.end - first));
      if (brought_ != first) bring(points, first);
      if (all_.is_streamed) {
        points.data = values_.data();
        points.row_scales = row_scales_.data();
      }
      const point_chunk chunk{
          {points, shift_.data(), single_shift_.data(), scale_}, chunk_weights_.data(), first, batch};
      if (chunk.slots() != 0) visit(chunk);
    }
  }

  void bring(const point_source& points, std::size_t first) {
    brought_ = first;
    is_narrowed_ = false;
    if (!weights_.empty()) chunk_weights_ = {queue_, weights_.subspan(first, points.size)};
    if (!all_.is_streamed) return;
    if (points.row_scales != nullptr) row_scales_ = {queue_, std::span{points.row_scales, points.size}};
    if (values_.size() == 0) values_ = {queue_, points.bytes()};
    staged_copy(*devices_, device_, values_.data(), points.data, points.bytes(), cudaMemcpyHostToDevice);
  }

  template <std::size_t Depth>
  key_table keys_of(const point_chunk& chunk) {
    const narrow_table points{narrow_points_.data(), point_terms_.data()};
    const bool is_whole = chunk.batch.stride == 1;
    if (!std::exchange(is_narrowed_, is_whole) || !is_whole)
      for_each_team(queue_, chunk.slots(), narrow_points{chunk, points, padded_});
    const key_table keys{keys_.data(), chunk.slots(), state_.clusters, Depth};
    queue_products<Depth>(queue_, points, {narrow_centres_.data(), centre_terms_.data()}, padded_, keys);
    return keys;
  }

  void narrow_centres(bool to_sphere) {
    const framed_points units{{}, shift_.data(), single_shift_.data(), scale_};
    for_each_team(queue_, state_.clusters,
                  narrow_centre<half_format>{state_, units, narrow_centres_.data(), padded_, to_sphere});
  }

  const Devices* devices_;
  std::size_t device_;
  gpu::stream queue_;
  reached_points all_;
  std::span<const double> weights_;
  item_range rows_;
  centre_state state_;
  std::size_t padded_;
  std::size_t chunk_size_;

  array<double> shift_;
  array<float> single_shift_;
  double scale_ = 1;
  array<float> axes_;
  array<float> halves_;
  array<std::uint32_t> by_loss_;
  array<float16> narrow_centres_;
  array<narrow_terms> centre_terms_;

  std::optional<std::size_t> brought_;  ///< The first point of the chunk that the arrays below are for
  bool is_narrowed_ = false;
  array<std::byte> values_;
  array<double> row_scales_;
  array<double> chunk_weights_;
  array<float16> narrow_points_;
  array<narrow_terms> point_terms_;
  array<float> keys_;
  array<membership> members_;
  array<std::uint32_t> entries_;
};

}  // namespace hyperlz::detail
