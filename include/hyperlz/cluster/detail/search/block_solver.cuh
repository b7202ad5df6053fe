#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/search/block_descent.cuh>
#include <hyperlz/cluster/detail/search/search_context.hpp>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Descends from a batch of candidates with one launch on each device.
class block_solver final : public batch_solver {
 public:
  /// A candidate has up to twice the clusters, but only while it is not smoothed.
  static bool suits(const gpu::stream& queue, std::size_t points, std::size_t clusters, std::size_t dimensions,
                    const batch_kernel& kernel) {
    return points * clusters * dimensions <= search_tuning::most_batched_work &&
           std::max(shared_bytes(clusters, dimensions, kernel, true),
                    shared_bytes(2 * clusters, dimensions, kernel, false)) +
                   1024 <=
               queue.max_shared_bytes;
  }

  /// The executor must outlive this.
  block_solver(const gpu::device_ref& exec, const layered_set& layers, batch_kernel kernel)
      : exec_{&exec}, kernel_{std::move(kernel)}, bundles_(exec.devices()) {
    const weighted_points& set = layers.points(0);
    problem_.dimensions = static_cast<std::uint32_t>(set.points.columns());
    for (std::size_t point = 0; point < set.size(); ++point) {
      problem_.mass += set.weights[point];
      for (const double coordinate : set.points.row(point))
        problem_.spread += set.weights[point] * coordinate * coordinate;
    }
    buffer<float> bundles;
    for (const layer_terms& terms : layers.terms()) {
      const buffer<float> more = make_bundles<float>(layers.points(problem_.layers), gpu::warp_size);
      bundles.insert(bundles.end(), more.begin(), more.end());
      problem_.terms[problem_.layers++] = terms;
      problem_.first_bundles[problem_.layers] =
          static_cast<std::uint32_t>(bundles.size() / bundle_size(problem_.dimensions, gpu::warp_size));
    }
    exec.for_each_device(
        [&, this](std::size_t device, const gpu::stream& queue) { bundles_[device] = {queue, bundles}; });
  }

  void descend(std::span<candidate* const> batch) override {
    const communicator& peers = exec_->peers();
    const item_range mine = peers.my_share(batch.size());
    exec_->for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      const std::size_t begin = device * mine.size() / bundles_.size();
      const std::size_t end = (device + 1) * mine.size() / bundles_.size();
      if (begin != end) descend_on(queue, bundles_[device].data(), batch.subspan(mine.begin + begin, end - begin));
    });
    exchange_candidates(peers, batch);
  }

 private:
  static std::size_t shared_bytes(std::size_t clusters, std::size_t dimensions, const batch_kernel& kernel,
                                  bool smooths) {
    const block_layout layout{static_cast<std::uint32_t>(clusters), static_cast<std::uint32_t>(dimensions)};
    return sizeof(double) * (layout.optimizer + (smooths ? kernel.workspace_size(clusters * dimensions) : 0));
  }

  void descend_on(const gpu::stream& queue, const float* bundles, std::span<candidate* const> batch) const {
    block_problem problem = problem_;
    std::vector<block_task> tasks;
    std::vector<double> values;
    std::size_t shared = 0;
    for (const candidate* each : batch) {
      const auto clusters = static_cast<std::uint32_t>(each->centres.rows());
      const bool smooths = each->plan.rounds != 0;
      tasks.push_back({each->plan, values.size(), clusters});
      values.insert(values.end(), each->centres.values().begin(), each->centres.values().end());
      values.resize(values.size() + clusters);
      shared = std::max(shared, shared_bytes(clusters, problem.dimensions, kernel_, smooths));
      if (smooths) problem.scratch_per_warp = smoothing_scratch(clusters, gpu::warp_size);
    }
    const gpu::device_buffer<block_task> device_tasks{queue, tasks};
    const gpu::device_buffer<double> device_values{queue, values};
    const gpu::device_buffer<float> scratch{queue, batch.size() * solver_warps * problem.scratch_per_warp};
    problem.bundles = bundles;
    problem.scratch = scratch.data();
    kernel_.launch(queue, {static_cast<unsigned>(batch.size()), solver_threads, shared}, problem, device_tasks.data(),
                   device_values.data());
    device_tasks.copy_to(std::span{tasks});
    device_values.copy_to(std::span{values});

    for (std::size_t at = 0; at < batch.size(); ++at) {
      candidate& each = *batch[at];
      const double* masses = &values[tasks[at].offset] + each.centres.values().size();
      std::copy_n(&values[tasks[at].offset], each.centres.values().size(), each.centres.values().begin());
      each.masses.assign(masses, masses + tasks[at].clusters);
      each.objective = tasks[at].objective;
      each.passes += tasks[at].passes;
      each.work += tasks[at].work;
    }
  }

  const gpu::device_ref* exec_;
  batch_kernel kernel_;
  block_problem problem_{};
  std::vector<gpu::device_buffer<float>> bundles_;
};

}  // namespace hyperlz::detail
