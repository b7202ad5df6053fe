#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundle_pass.hpp>
#include <hyperlz/cluster/detail/objective/fixed_point_sums.cuh>
#include <hyperlz/cluster/detail/search/search_context.hpp>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_set.cuh>
#include <hyperlz/optim/lbfgs.hpp>
#include <span>
#include <vector>

// A few thousand points cannot pay for a launch an evaluation. So one block runs a whole descent, line
// searches and all, and one launch tries as many moves as there are blocks.
namespace hyperlz::detail {

inline constexpr unsigned solver_threads = 512;
inline constexpr unsigned solver_warps = solver_threads / gpu::warp_size;

/// A `loop_ops` of a block. Each warp works a sum out for itself, which saves the barriers.
struct block_loops {
  template <class Body>
  __device__ static void each(std::size_t count, const Body& body) {
    __syncthreads();
    for (std::uint32_t index = threadIdx.x; index < count; index += solver_threads) body(index);
    __syncthreads();
  }

  template <class Term>
  __device__ static double sum(std::size_t count, const Term& term) {
    double total = 0;
    for (std::uint32_t index = gpu::place_in_warp(); index < count; index += gpu::warp_size) total += term(index);
    return warp_ops<double>::sum(total);
  }
};

/// One candidate, in and out. Its centres and then its masses lie at `offset` in a shared array.
struct block_task {
  descent_plan plan;
  std::size_t offset;
  std::uint32_t clusters;
  std::uint32_t passes = 0;
  double objective = 0;
  std::uint64_t work = 0;
};

struct block_problem {
  const float* bundles;
  std::uint32_t layers;
  layer_terms terms[most_layers];                // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
  std::uint32_t first_bundles[most_layers + 1];  // NOLINT(*-avoid-c-arrays)
  std::uint32_t dimensions;
  double mass;
  double spread;  ///< The objective of one centre, which no descent's comes far above
  lbfgs optimizer;
  float* scratch;
  std::size_t scratch_per_warp;
};

/// Where a block's arrays lie in its shared memory, in doubles. The table is first, for its alignment.
struct block_layout {
  std::size_t totals;
  std::size_t centres;
  std::size_t solver;
  std::size_t optimizer;
  std::size_t end;

  HYPERLZ_HOST_DEVICE block_layout(std::uint32_t clusters, std::uint32_t dimensions, const lbfgs& method, bool smooths)
      : totals{centre_table<float>{nullptr, clusters, dimensions}.size() / 2},
        centres{totals + clusters * (dimensions + 1)},
        solver{centres + clusters * dimensions},
        optimizer{solver + solver_workspace(clusters, dimensions)},
        end{optimizer + (smooths ? method.workspace_size(clusters * dimensions) : 0)} {}
};

/// A pass over all bundles by one block. It stays out of line, as the descent calls it from several places.
template <std::uint32_t Dimensions>
__device__ __noinline__ double block_pass(const block_problem& problem, block_task& task, const double* centres,
                                          smoothing<double> shape, double* sums) {
  __shared__ double objectives[solver_warps];   // NOLINT(*-avoid-c-arrays)
  __shared__ std::uint64_t work[solver_warps];  // NOLINT(*-avoid-c-arrays)
  const std::uint32_t dimensions = Dimensions != 0 ? Dimensions : problem.dimensions;
  const std::uint32_t sum_count = task.clusters * (dimensions + 1);
  float* table = gpu::shared_memory<float>();
  const centre_table<float> by_dimension{table, task.clusters, dimensions};
  const fixed_point_sums totals{gpu::shared_memory<unsigned long long>() + by_dimension.size() / 2, problem.mass,
                                problem.spread};
  block_loops::each(greater<std::size_t>(by_dimension.size(), sum_count), [&](std::uint32_t index) {
    if (index < by_dimension.size())
      table[index] = by_dimension.entry(centres, index % by_dimension.stride(), index / by_dimension.stride());
    if (index < sum_count) totals.totals[index] = 0;
  });

  const std::uint32_t warp = threadIdx.x / gpu::warp_size;
  float* scratch = problem.scratch + (std::size_t{blockIdx.x} * solver_warps + warp) * problem.scratch_per_warp;
  const smoothing<float> single = shape.scaled<float>(1);
  bundle_pass<warp_ops<float>, fixed_point_sums, Dimensions> pass{by_dimension, dimensions <= most_boxed_dimensions,
                                                                  totals};
  const std::size_t layer = layer_for(problem.terms, problem.layers, shape.tau);
  double objective = warp == 0 ? problem.terms[layer].hidden : 0;
  for (std::uint32_t bundle = problem.first_bundles[layer] + warp; bundle < problem.first_bundles[layer + 1];
       bundle += solver_warps) {
    const float* points = problem.bundles + bundle * bundle_size(dimensions, gpu::warp_size);
    objective += single.tau > 0 ? pass.smooth(points, single, scratch) : pass.assign(points);
  }
  if (gpu::place_in_warp() == 0) {
    objectives[warp] = objective;
    work[warp] = pass.work();
  }
  block_loops::each(sum_count, [&](std::uint32_t index) {
    sums[index] = totals.decode(totals.totals[index], index % (dimensions + 1) == dimensions);
  });
  ++task.passes;
  task.work += gpu::fold_warp(gpu::place_in_warp() < solver_warps ? work[gpu::place_in_warp()] : 0,
                              [](std::uint64_t a, std::uint64_t b) { return a + b; });
  return block_loops::sum(solver_warps, [&](std::uint32_t index) { return objectives[index]; });
}

template <std::uint32_t Dimensions>
__global__ void __launch_bounds__(solver_threads, 1)
    descend_in_blocks(__grid_constant__ const block_problem problem, block_task* tasks, double* values) {
  block_task task = tasks[blockIdx.x];
  const block_layout layout{task.clusters, problem.dimensions, problem.optimizer, true};
  double* memory = gpu::shared_memory<double>();
  double* centres = memory + layout.centres;
  double* mine = values + task.offset;
  const auto evaluate = [&](const double* at, const smoothing<double>& shape, double* sums) {
    return block_pass<Dimensions>(problem, task, at, shape, sums);
  };
  local_solver<block_loops, decltype(evaluate)> solver{evaluate, centres, task.clusters, problem.dimensions,
                                                       memory + layout.solver};

  block_loops::each(solver.size(), [&](std::uint32_t index) { centres[index] = mine[index]; });
  task.objective = solver.descend(task.plan, [&](const auto& f, double* x, std::size_t size, const stop_rule& rule) {
    problem.optimizer.minimize_in<block_loops>(f, x, size, rule, memory + layout.optimizer);
  });
  block_loops::each(solver.size() + task.clusters, [&](std::uint32_t index) {
    mine[index] = index < solver.size() ? centres[index] : solver.mass_of(index - solver.size());
  });
  if (threadIdx.x == 0) tasks[blockIdx.x] = task;
}

template <device_executor Executor>
class block_solver final : public batch_solver {
 public:
  /// A candidate has up to twice the clusters, but only while it is not smoothed.
  static bool suits(const gpu::stream& queue, std::size_t points, std::size_t clusters, std::size_t dimensions,
                    const lbfgs& optimizer) {
    const auto bytes = [&](std::size_t count, bool smooths) {
      return sizeof(double) *
             block_layout{static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(dimensions), optimizer, smooths}
                 .end;
    };
    return points * clusters * dimensions <= (1U << 24) &&
           std::max(bytes(clusters, true), bytes(2 * clusters, false)) + 1024 <= queue.max_shared_bytes;
  }

  block_solver(Executor& exec, const layered_set& layers, const lbfgs& optimizer)
      : exec_{&exec}, bundles_(exec.devices()) {
    optimizer.check();
    const weighted_points& set = layers.points(0);
    problem_.dimensions = static_cast<std::uint32_t>(set.points.columns());
    problem_.optimizer = optimizer;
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
    const communicator peers = peers_of(*exec_);
    const item_range mine = peers.my_share(batch.size());
    exec_->for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      const std::size_t begin = device * mine.size() / bundles_.size();
      const std::size_t end = (device + 1) * mine.size() / bundles_.size();
      if (begin != end) descend_on(queue, bundles_[device].data(), batch.subspan(mine.begin + begin, end - begin));
    });
    exchange_candidates(peers, batch);
  }

 private:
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
      shared = std::max(shared, block_layout{clusters, problem.dimensions, problem.optimizer, smooths}.end);
      if (smooths) problem.scratch_per_warp = smoothing_scratch(clusters, gpu::warp_size);
    }
    const gpu::device_buffer<block_task> device_tasks{queue, tasks};
    const gpu::device_buffer<double> device_values{queue, values};
    const gpu::device_buffer<float> scratch{queue, batch.size() * solver_warps * problem.scratch_per_warp};
    problem.bundles = bundles;
    problem.scratch = scratch.data();
    gpu::launch(queue, problem.dimensions == 2 ? descend_in_blocks<2> : descend_in_blocks<0>,
                {static_cast<unsigned>(batch.size()), solver_threads, shared * sizeof(double)}, problem,
                device_tasks.data(), device_values.data());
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

  Executor* exec_;
  block_problem problem_{};
  std::vector<gpu::device_buffer<float>> bundles_;
};

}  // namespace hyperlz::detail
