#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundle_pass.hpp>
#include <hyperlz/cluster/detail/objective/device_points.cuh>
#include <hyperlz/cluster/detail/objective/fixed_point_sums.cuh>

// A pass of any kind with a point to a thread.
namespace hyperlz::detail {

template <std::floating_point Real>
struct device_pass {  // NOLINT(*-member-init): always given in full
  device_points source;
  point_runs runs;
  centre_table<Real> centres;
  smoothing<Real> shape;
  point_outputs outputs;
  fixed_point_sums sums;
  std::uint32_t sum_copies;  ///< Blocks spread over copies, so that they seldom add to one address at once
  Real* scratch;
  std::size_t scratch_per_warp;
};

inline constexpr unsigned pass_warps = 4;

template <std::floating_point Real>
__global__ void __launch_bounds__(pass_warps* gpu::warp_size) pass_over_points(device_pass<Real> job) {
  using ops = warp_ops<Real>;
  const std::size_t warp = std::size_t{blockIdx.x} * pass_warps + threadIdx.x / ops::width;
  const std::uint32_t dimensions = job.centres.dimensions;
  Real* bundle = job.scratch + warp * job.scratch_per_warp;
  if (job.sums.wanted())
    job.sums.totals += std::size_t{blockIdx.x % job.sum_copies} * job.centres.count * (dimensions + 1);
  bundle_pass<ops, fixed_point_sums> pass{job.centres, false, job.sums};
  for (std::size_t run = warp; run < job.runs.count(); run += gridDim.x * pass_warps) {
    double objective = 0;
    for (std::size_t first = job.runs.begin_of(run); first < job.runs.end_of(run); first += ops::width) {
      const auto count = static_cast<std::uint32_t>(lesser<std::size_t>(ops::width, job.runs.end - first));
      const bool is_used = gpu::place_in_warp() < count;
      const std::size_t point = first + (is_used ? gpu::place_in_warp() : 0);
      for (std::uint32_t dimension = 0; dimension < dimensions; ++dimension) {
        ops::store(static_cast<Real>(job.source.coordinate(point, dimension)), bundle + dimension * ops::width);
      }
      ops::store(static_cast<Real>(is_used ? job.source.weight(point) : 0), bundle + dimensions * ops::width);
      objective += run_bundle(pass, bundle, job.shape, job.outputs, first, count, job.centres.count,
                              bundle + (dimensions + 1) * ops::width);
    }
    if (gpu::place_in_warp() == 0) job.runs.objectives[run] = objective;
  }
}

struct add_copies {
  using index_type = std::size_t;
  unsigned long long* totals;
  std::size_t size;
  std::uint32_t copies;

  __device__ void operator()(std::size_t index) const {
    for (std::uint32_t copy = 1; copy < copies; ++copy) totals[index] += totals[copy * size + index];
  }
};

}  // namespace hyperlz::detail
