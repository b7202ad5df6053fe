#pragma once

#include <cuda_runtime.h>

#include <concepts>
#include <cstddef>
#include <future>
#include <hyperlz/cluster/detail/objective/device_objective.cuh>
#include <hyperlz/cluster/detail/search/block_solver.cuh>
#include <hyperlz/cluster/hscm.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

template <class Executor>
class device_backend final : public backend {
 public:
  /// Each device reads the caller's points in place if they are in its memory, and otherwise takes a copy.
  template <quasi_newton Optimizer>
  device_backend(Executor& exec, const point_source& points, std::span<const double> weights,
                 const Optimizer& optimizer)
      : exec_{&exec},
        weights_{std::make_shared<std::vector<double>>(weights.begin(), weights.end())},
        sources_(exec.devices(), points),
        copies_(exec.devices()) {
    if constexpr (std::same_as<Optimizer, lbfgs>) in_kernel_ = optimizer;
    exec.for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      cudaPointerAttributes where{};
      gpu::check(cudaPointerGetAttributes(&where, points.data), "find where the points are");
      if (where.type == cudaMemoryTypeDevice && where.device == queue.device) return;
      const std::size_t bytes =
          ((points.size - 1) * points.stride + points.dimensions) * (points.is_double ? sizeof(double) : sizeof(float));
      if (where.type == cudaMemoryTypeUnregistered) {
        copies_[device] = {queue, bytes};
        staged_copy(exec, device, copies_[device].data(), points.data, bytes, cudaMemcpyHostToDevice);
      } else {
        copies_[device] = {queue, std::span{static_cast<const std::byte*>(points.data), bytes}};
      }
      sources_[device].data = copies_[device].data();
    });
  }

  executor_ref host() override { return executor_ref{exec_->host()}; }

  std::unique_ptr<objective_function> all_points(const frame& units) override {
    return some_points(units, {}, weights_);
  }

  /// The host is idle for much of a fit, and fresh memory is slow to touch.
  std::function<std::vector<std::uint32_t>()> promise_labels(std::size_t points) override {
    const auto policy = points >= (1U << 18) ? std::launch::async : std::launch::deferred;
    return [labels = std::make_shared<std::future<std::vector<std::uint32_t>>>(
                std::async(policy, label_storage, points))] { return labels->get(); };
  }

  search_context make_context(const frame& units, const weighted_sample& sample, std::size_t clusters) override {
    const std::size_t dimensions = sources_.front().dimensions;
    const std::size_t searched = sample.size() / leaf_size(sample.size(), clusters, dimensions);
    if (in_kernel_ && units.is_single &&
        block_solver<Executor>::suits(exec_->queue(0), searched, clusters, dimensions, *in_kernel_)) {
      search_context context = make_host_context(host(), *all_points(units), sample, clusters, true);
      context.open_lanes(host());
      context.batches = std::make_unique<block_solver<Executor>>(*exec_, *context.layers, *in_kernel_);
      context.speed = 16;
      return context;
    }
    // Boxes spare the host nearly all of many centres, and a device has none for points in the caller's order.
    if (dimensions <= most_merged_dimensions && clusters >= 256)
      return make_host_context(host(), *all_points(units), sample, clusters, units.is_single);
    search_context context;
    context.objective = some_points(units, sample.points, std::make_shared<std::vector<double>>(sample.weights));
    context.speed = 32;
    return context;
  }

 private:
  std::unique_ptr<objective_function> some_points(const frame& units, std::span<const std::size_t> chosen,
                                                  std::shared_ptr<const std::vector<double>> weights) {
    if (units.is_single)
      return std::make_unique<device_objective<float, Executor>>(*exec_, sources_, chosen, std::move(weights), units);
    return std::make_unique<device_objective<double, Executor>>(*exec_, sources_, chosen, std::move(weights), units);
  }

  Executor* exec_;
  std::shared_ptr<const std::vector<double>> weights_;
  std::optional<lbfgs> in_kernel_;  ///< Other policies run on the host, with a launch for each evaluation
  std::vector<point_source> sources_;
  std::vector<gpu::device_buffer<std::byte>> copies_;
};

}  // namespace hyperlz::detail
