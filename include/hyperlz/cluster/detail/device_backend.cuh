#pragma once

#include <cstddef>
#include <future>
#include <hyperlz/cluster/detail/anneal/device_annealer.cuh>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/detail/objective/device_objective.cuh>
#include <hyperlz/cluster/detail/search/block_solver.cuh>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// `Devices` is `gpu::device_ref`. As a template, it compiles its kernels only in a program that uses it.
template <class Devices>
class device_backend final : public backend {
 public:
  /// Each device reads the caller's points in place if they are in its memory, and otherwise takes a copy. Points that
  /// would take more than half of its memory stay on the host.
  device_backend(Devices devices, const point_source& points, std::span<const double> weights, batch_kernel kernel)
      : devices_{std::move(devices)},
        weights_{weights},
        kernel_{std::move(kernel)},
        sources_(devices_.devices(), {points, false, devices_.memory_limit()}),
        copies_(devices_.devices()) {
    const cudaPointerAttributes where = devices_.queue(0).locate(points.data);
    if (where.type != cudaMemoryTypeUnregistered) devices_.caller().wait();
    const bool is_too_large = devices_.peers().any(points.bytes() > devices_.memory_limit() / 2);
    devices_.for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      reached_points& own = sources_[device];
      own.is_streamed = is_too_large && where.type != cudaMemoryTypeDevice;
      if (own.is_streamed || (where.type == cudaMemoryTypeDevice && where.device == queue.device)) return;
      const gpu::device_buffer<std::byte>& copy = copies_[device] = {queue, points.bytes()};
      own.points.data = copy.data();
      own.room = left_of(own.room, copy.size());
      if (where.type != cudaMemoryTypeUnregistered) return queue.copy(copy.data(), points.data, copy.size());
      staged_copy(devices_, device, copy.data(), points.data, copy.size(), cudaMemcpyHostToDevice);
    });
  }

  executor_ref host() override { return devices_.host(); }

  /// With few centres, the host's cores pass over points in less time than it takes to stream them.
  std::unique_ptr<objective_function> all_points(const frame& units) override {
    if (sources_.front().is_streamed) return make_host_objective(host(), sources_.front().points, weights_, units);
    std::vector<point_source> resident;
    for (const reached_points& each : sources_) resident.push_back(each.points);
    if (units.is_single) return std::make_unique<device_objective<float>>(devices_, resident, weights_, units);
    return std::make_unique<device_objective<double>>(devices_, resident, weights_, units);
  }

  std::unique_ptr<annealer> make_annealer(std::size_t clusters) override {
    return std::make_unique<device_annealer<Devices>>(devices_, sources_, weights_,
                                                      static_cast<std::uint32_t>(clusters));
  }

  void scale_rows(std::vector<double> scales) override {
    row_scales_ = std::move(scales);
    scale_copies_.resize(sources_.size());
    devices_.for_each_device([this](std::size_t device, const gpu::stream& queue) {
      reached_points& own = sources_[device];
      if (!own.is_streamed) scale_copies_[device] = {queue, row_scales_};
      own.points.row_scales = own.is_streamed ? row_scales_.data() : scale_copies_[device].data();
      own.room = left_of(own.room, scale_copies_[device].size() * sizeof(double));
    });
  }

  /// The host is idle for much of a fit, and fresh memory is slow to touch.
  std::function<std::vector<std::uint32_t>()> promise_labels(std::size_t points) override {
    const auto policy = points >= (1U << 18) ? std::launch::async : std::launch::deferred;
    return [labels = std::make_shared<std::future<std::vector<std::uint32_t>>>(
                std::async(policy, label_storage, points))] { return labels->get(); };
  }

  /// A search that does not suit the batched kernel would wait for a launch at each pass, so the host runs it.
  search_context make_context(const frame& units, const weighted_sample& sample, std::size_t clusters) override {
    const std::size_t dimensions = sources_.front().points.dimensions;
    const std::size_t searched = sample.size() / search_tuning::leaf_size(sample.size(), clusters, dimensions);
    search_context context = make_host_context(host(), *all_points(units), sample, clusters, units.is_single);
    if (kernel_.launch && units.is_single &&
        block_solver::suits(devices_.queue(0), searched, clusters, dimensions, kernel_)) {
      context.open_lanes(host());
      context.batches = std::make_unique<block_solver>(devices_, *context.layers, kernel_);
      context.speed = search_tuning::speed_in_batches;
    }
    return context;
  }

 private:
  Devices devices_;
  std::span<const double> weights_;
  batch_kernel kernel_;
  std::vector<reached_points> sources_;
  std::vector<gpu::device_buffer<std::byte>> copies_;
  std::vector<double> row_scales_;
  std::vector<gpu::device_buffer<double>> scale_copies_;
};

}  // namespace hyperlz::detail
