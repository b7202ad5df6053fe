#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/cluster/detail/objective/bundle_pass.hpp>
#include <hyperlz/cluster/detail/objective/fixed_point_sums.cuh>
#include <hyperlz/cluster/detail/objective/layer_terms.hpp>
#include <hyperlz/cluster/detail/objective/objective_tuning.hpp>
#include <hyperlz/cluster/detail/search/local_solver.hpp>
#include <hyperlz/exec/stream.cuh>
#include <hyperlz/optim/lbfgs.hpp>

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

struct block_problem {  // NOLINT(*-member-init): always value-initialized
  const float* bundles;
  std::uint32_t layers;
  layer_terms terms[objective_tuning::most_layers];  // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
  std::uint32_t first_bundles[objective_tuning::most_layers + 1];  // NOLINT(*-avoid-c-arrays)
  std::uint32_t dimensions;
  double mass;
  double spread;  ///< The objective of one centre, which no descent's comes far above
  float* scratch;
  std::size_t scratch_per_warp;
};

/// Where a block's arrays lie in its shared memory, in doubles. The table is first, for its alignment, and the
/// optimizer's workspace last.
struct block_layout {
  std::size_t totals;
  std::size_t centres;
  std::size_t solver;
  std::size_t optimizer;

  HYPERLZ_HOST_DEVICE block_layout(std::uint32_t clusters, std::uint32_t dimensions)
      : totals{centre_table<float>{nullptr, clusters, dimensions}.size() / 2},
        centres{totals + clusters * (dimensions + 1)},
        solver{centres + clusters * dimensions},
        optimizer{solver + solver_workspace(clusters, dimensions)} {}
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
  bundle_pass<warp_ops<float>, fixed_point_sums, Dimensions> pass{
      by_dimension, dimensions <= objective_tuning::most_boxed_dimensions, totals};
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

template <std::uint32_t Dimensions, class Optimizer>
__global__ void __launch_bounds__(solver_threads, 1)
    descend_in_blocks(__grid_constant__ const block_problem problem, Optimizer optimizer, block_task* tasks,
                      double* values) {
  block_task task = tasks[blockIdx.x];
  const block_layout layout{task.clusters, problem.dimensions};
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
    optimizer.minimize_in(block_loops{}, f, x, size, rule, memory + layout.optimizer);
  });
  block_loops::each(solver.size() + task.clusters, [&](std::uint32_t index) {
    mine[index] = index < solver.size() ? centres[index] : solver.mass_of(index - solver.size());
  });
  if (threadIdx.x == 0) tasks[blockIdx.x] = task;
}

/// `descend_in_blocks` with the optimizer's type left out. It is empty for a policy that cannot run there.
struct batch_kernel {
  std::function<std::size_t(std::size_t size)> workspace_size;
  std::function<void(const gpu::stream&, const gpu::launch_shape&, const block_problem&, block_task*, double*)> launch;
};

template <class Optimizer>
batch_kernel make_batch_kernel(const Optimizer& optimizer) {
  return {[optimizer](std::size_t size) { return optimizer.workspace_size(size); },
          [optimizer](const gpu::stream& queue, const gpu::launch_shape& shape, const block_problem& problem,
                      block_task* tasks, double* values) {
            gpu::launch(queue,
                        problem.dimensions == 2 ? descend_in_blocks<2, Optimizer> : descend_in_blocks<0, Optimizer>,
                        shape, problem, optimizer, tasks, values);
          }};
}

#ifdef HYPERLZ_COMPILED_CUDA
extern template batch_kernel make_batch_kernel(const lbfgs&);
#endif

}  // namespace hyperlz::detail
