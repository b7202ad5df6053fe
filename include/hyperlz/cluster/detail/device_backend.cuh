#pragma once

#include <cstddef>
#include <future>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/detail/objective/device_objective.cuh>
#include <hyperlz/cluster/detail/search/block_solver.cuh>
#include <hyperlz/cluster/detail/search/device_seeder.cuh>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// `Devices` is `gpu::device_ref`. As a template, it compiles its kernels only in a program that uses it.
template <class Devices>
class device_backend final : public backend {
 public:
  /// Each device reads the caller's points in place if they are in its memory, and otherwise takes a copy.
  device_backend(Devices devices, const point_source& points, std::span<const double> weights, batch_kernel kernel)
      : devices_{std::move(devices)},
        weights_{std::make_shared<std::vector<double>>(weights.begin(), weights.end())},
        kernel_{std::move(kernel)},
        sources_(devices_.devices(), points),
        copies_(devices_.devices()) {
    const cudaPointerAttributes where = devices_.queue(0).locate(points.data);
    if (where.type != cudaMemoryTypeUnregistered) devices_.caller().wait();
    devices_.for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      if (where.type == cudaMemoryTypeDevice && where.device == queue.device) return;
      const std::size_t bytes =
          ((points.size - 1) * points.stride + points.dimensions) * (points.is_double ? sizeof(double) : sizeof(float));
      copies_[device] = {queue, bytes};
      sources_[device].data = copies_[device].data();
      if (where.type != cudaMemoryTypeUnregistered) return queue.copy(copies_[device].data(), points.data, bytes);
      staged_copy(devices_, device, copies_[device].data(), points.data, bytes, cudaMemcpyHostToDevice);
    });
  }

  executor_ref host() override { return devices_.host(); }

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
    const std::size_t searched = sample.size() / search_tuning::leaf_size(sample.size(), clusters, dimensions);
    if (kernel_.launch && units.is_single &&
        block_solver::suits(devices_.queue(0), searched, clusters, dimensions, kernel_)) {
      search_context context = make_host_context(host(), *all_points(units), sample, clusters, true);
      context.open_lanes(host());
      context.batches = std::make_unique<block_solver>(devices_, *context.layers, kernel_);
      context.speed = search_tuning::speed_in_batches;
      return context;
    }
    if (dimensions <= objective_tuning::most_merged_dimensions && clusters >= search_tuning::least_clusters_for_host)
      return make_host_context(host(), *all_points(units), sample, clusters, units.is_single);
    search_context context;
    context.objective = some_points(units, sample.points, std::make_shared<std::vector<double>>(sample.weights));
    context.speed = search_tuning::speed_on_device;
    return context;
  }

 private:
  using shared_weights = std::shared_ptr<const std::vector<double>>;

  std::unique_ptr<objective_function> some_points(const frame& units, std::span<const std::size_t> chosen,
                                                  shared_weights weights) {
    return units.is_single ? in_precision<float>(units, chosen, std::move(weights))
                           : in_precision<double>(units, chosen, std::move(weights));
  }

  template <std::floating_point Real>
  std::unique_ptr<objective_function> in_precision(const frame& units, std::span<const std::size_t> chosen,
                                                   shared_weights weights) {
    auto made = std::make_unique<device_objective<Real>>(devices_, sources_, chosen, std::move(weights), units);
    // In fewer dimensions a sample is small beside the points, and most of a warp would idle.
    if (made->dimensions() < objective_tuning::least_dense_dimensions) return made;
    made->seed_in_place = [this, f = made.get()](const weighted_sample& sample, std::size_t clusters,
                                                 std::size_t trials, random_stream& random) {
      return f->rows(
          seed_on_device(devices_.queue(0), f->gather(sample.points), sample, clusters, trials, random, f->until));
    };
    return made;
  }

  Devices devices_;
  shared_weights weights_;
  batch_kernel kernel_;  ///< Without one, the policy runs on the host, with a launch for each evaluation
  std::vector<point_source> sources_;
  std::vector<gpu::device_buffer<std::byte>> copies_;
};

}  // namespace hyperlz::detail
