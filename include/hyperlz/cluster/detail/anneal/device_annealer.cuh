#pragma once

#include <algorithm>
#include <functional>
#include <hyperlz/cluster/detail/anneal/annealer.hpp>
#include <hyperlz/cluster/detail/anneal/annealer_share.cuh>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Each device of each rank takes an equal share of the points, and all take the same steps with the centres.
template <class Devices>
class device_annealer final : public annealer {
 public:
  /// `sources` has the points for each device.
  device_annealer(const Devices& devices, std::span<const reached_points> sources, std::span<const double> weights,
                  std::uint32_t clusters)
      : devices_{&devices}, size_{sources.front().points.size}, shares_(devices.devices()) {
    const item_range ours = peers().my_share(divide_up(size_, unit));
    devices.for_each_device([&, this](std::size_t device, const gpu::stream& /*queue*/) {
      const auto first_of = [&, this](std::size_t at) {
        return std::min(size_, (ours.begin + at * ours.size() / shares_.size()) * unit);
      };
      shares_[device].emplace(devices, device, sources[device], weights,
                              item_range{first_of(device), first_of(device + 1)}, clusters);
    });
  }

  double farthest_from(std::span<const double> origin) override {
    std::vector<std::uint64_t> most(shares_.size());
    each_share([&](share& own, std::size_t device) { most[device] = own.farthest_from(origin); });
    return same_bits<double>(peers().most(std::ranges::max(most)));
  }

  void prepare(const frame& units, double mass) override {
    each_share([&](share& own, std::size_t /*device*/) { own.prepare(units, mass); });
  }

  void place(std::span<const float> centres) override {
    each_share([&](share& own, std::size_t /*device*/) { own.place(centres); });
  }

  /// One device runs through all plans without waiting for the host.
  void run(std::span<const pass_plan> plans) override {
    if (shares_.size() * peers().size() == 1) {
      return each_share([&](share& own, std::size_t /*device*/) {
        for (const pass_plan& plan : plans) {
          own.tally(plan);
          own.step(plan);
        }
      });
    }
    for (const pass_plan& plan : plans) {
      const std::vector<std::int64_t> totals = add_up([&](share& own) {
        own.tally(plan);
        return own.tallies.to_host();
      });
      each_share([&, this](share& own, std::size_t device) {
        devices_->queue(device).copy(own.tallies.data(), totals.data(), std::span{totals}.size_bytes());
        own.step(plan);
      });
    }
  }

  std::vector<float> centres() override { return shares_.front()->centres.to_host(); }
  std::vector<cluster_state> states() override { return shares_.front()->states.to_host(); }
  std::vector<std::int64_t> tallies() override { return shares_.front()->tallies.to_host(); }

  labelling label(const matrix<double>& centres, const point_outputs& outputs) override {
    std::vector<double> objectives(share::runs_of(size_));
    labelling result{.has_weight = add_up([&](share& own) { return own.label(centres, outputs, objectives); })};
    const auto first_point = [this](std::size_t rank) {
      return std::min(size_, peers().first_of(divide_up(size_, unit), rank) * unit);
    };
    peers().exchange(objectives.data(), [&](std::size_t rank) { return share::runs_of(first_point(rank)); });
    exchange_outputs(peers(), {.outputs = outputs}, first_point);
    result.objective = std::accumulate(objectives.begin(), objectives.end(), 0.0);
    return result;
  }

 private:
  using share = annealer_share<Devices>;
  static constexpr std::size_t unit = anneal_tuning::most_stride;

  [[nodiscard]] const communicator& peers() const { return devices_->peers(); }

  template <std::invocable<share&, std::size_t> Task>
  void each_share(const Task& task) {
    devices_->for_each_device(
        [&, this](std::size_t device, const gpu::stream& /*queue*/) { task(*shares_[device], device); });
  }

  /// The sums of what `task` returns on every device of every rank.
  template <std::invocable<share&> Task>
  std::vector<std::int64_t> add_up(const Task& task) {
    std::vector<std::vector<std::int64_t>> parts(shares_.size());
    each_share([&](share& own, std::size_t device) { parts[device] = task(own); });
    std::vector<std::int64_t> totals = std::move(parts.front());
    for (const auto& more : std::span{parts}.subspan(1))
      std::ranges::transform(totals, more, totals.begin(), std::plus{});
    peers().add_up(std::span{totals});
    return totals;
  }

  const Devices* devices_;
  std::size_t size_;
  std::vector<std::optional<share>> shares_;
};

}  // namespace hyperlz::detail
