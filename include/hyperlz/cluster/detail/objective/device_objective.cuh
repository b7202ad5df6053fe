#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <hyperlz/cluster/detail/objective/device_share.cuh>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Points in the memory of each device of an executor. Each device of each rank takes an equal share of a pass.
template <std::floating_point Real>
class device_objective final : public objective_function {
 public:
  /// `sources` has the points for each device.
  device_objective(const gpu::device_ref& devices, std::span<const point_source> sources,
                   std::span<const double> weights, const frame& units)
      : objective_function{sources.front().size, sources.front().dimensions, weights},
        devices_{&devices},
        peers_{devices.peers()},
        run_length_{divide_up<std::size_t>(size(), objective_tuning::most_device_runs * gpu::warp_size) *
                    gpu::warp_size},
        objectives_(divide_up(size(), run_length_)),
        shares_(devices.devices()) {
    devices.for_each_device([&, this](std::size_t device, const gpu::stream& /*queue*/) {
      shares_[device].emplace(devices, device, sources[device], weights, units);
    });
  }

  [[nodiscard]] matrix<double> rows(std::span<const std::size_t> points) const override {
    auto result = matrix<double>::for_overwrite(points.size(), dimensions());
    shares_.front()->gather(points).copy_to(result.values());
    return result;
  }

 private:
  double run_pass(const pass_request& request) override {
    centres_.stage(request, dimensions());
    while (true) {
      const fixed_point_sums sums{nullptr, mass(), expected_};
      devices_->for_each_device(
          [&, this](std::size_t device, const gpu::stream& /*queue*/) { run_share(request, sums, device); });
      peers_.exchange(objectives_.data(),
                      [&, this](std::size_t rank) { return peers_.first_of(objectives_.size(), rank); });
      exchange_outputs(peers_, request, [&, this](std::size_t rank) {
        return std::min(size(), peers_.first_of(objectives_.size(), rank) * run_length_);
      });
      const double objective = std::accumulate(objectives_.begin(), objectives_.end(), 0.0);
      work += size() * request.clusters * (dimensions() + (request.shape.tau > 0 ? 16 : 3));
      if (request.sums == nullptr || !std::isfinite(objective)) return objective;

      // The fixed point was placed by the last objective. If that was far off, the pass is made again.
      const double ratio = objective / std::exchange(expected_, objective > 0 ? objective : expected_);
      if (objective > 0 && (ratio > fixed_point_sums::headroom || ratio < 1e-6)) continue;
      write_sums(request, sums);
      return objective;
    }
  }

  void run_share(const pass_request& request, const fixed_point_sums& sums, std::size_t device) {
    const item_range ours = peers_.my_share(objectives_.size());
    const item_range mine{ours.begin + device * ours.size() / shares_.size(),
                          ours.begin + (device + 1) * ours.size() / shares_.size()};
    shares_[device]->run(request, centres_,
                         {mine.begin * run_length_, std::min(size(), mine.end * run_length_), run_length_, nullptr},
                         sums, std::span{objectives_}.subspan(mine.begin, mine.size()));
  }

  void write_sums(const pass_request& request, const fixed_point_sums& sums) const {
    const std::size_t count = request.clusters * (dimensions() + 1);
    std::vector<unsigned long long> totals(count);
    for (const auto& share : shares_) std::ranges::transform(share->totals, totals, totals.begin(), std::plus{});
    peers_.add_up(std::span{totals});
    for (std::size_t first = 0; first < count; first += dimensions() + 1) {
      for (std::size_t at = 0; at <= dimensions(); ++at)
        request.sums[first + at] = sums.decode(totals[first + at], at == dimensions());
    }
  }

  const gpu::device_ref* devices_;
  communicator peers_;
  std::size_t run_length_;
  std::vector<double> objectives_;  ///< By run
  std::vector<std::optional<device_share<Real>>> shares_;
  staged_centres<Real> centres_;
  double expected_ = mass();
};

}  // namespace hyperlz::detail
