#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/device_points.cuh>
#include <hyperlz/cluster/detail/objective/fixed_point_sums.cuh>

// In many dimensions an assignment has the shape of a matrix product, and a point to a thread is bound by
// loads. Here a thread holds the distances between several points and several centres in registers.
namespace hyperlz::detail {

template <std::floating_point Real>
struct best_two {
  Real best = static_cast<Real>(HUGE_VAL);
  Real next = static_cast<Real>(HUGE_VAL);
  std::uint32_t best_centre = 0;
  std::uint32_t next_centre = 0;

  __device__ void offer(Real distance, std::uint32_t centre) {
    const auto beats = [&](Real other, std::uint32_t other_centre) {
      return distance < other || (distance == other && centre < other_centre);
    };
    const bool is_best = beats(best, best_centre);
    const bool is_next = beats(next, next_centre);
    next = is_best ? best : is_next ? distance : next;
    next_centre = is_best ? best_centre : is_next ? centre : next_centre;
    best = is_best ? distance : best;
    best_centre = is_best ? centre : best_centre;
  }

  __device__ void merge_with_thread(int distance) {
    const auto theirs = [&](auto mine) { return __shfl_xor_sync(gpu::whole_warp, mine, distance); };
    const best_two other{theirs(best), theirs(next), theirs(best_centre), theirs(next_centre)};
    offer(other.best, other.best_centre);
    offer(other.next, other.next_centre);
  }
};

/// A block is `side` by `side` threads, and covers `span` points and `span` centres at a time.
struct dense_shape {
  static constexpr std::uint32_t side = 16;
  static constexpr std::uint32_t each = 8;
  static constexpr std::uint32_t span = side * each;
  static constexpr std::uint32_t threads = side * side;
};

/// `centres` are by row. It writes `out.nearest`, and the rest of the two nearest if they are wanted.
template <std::floating_point Real>
__global__ void __launch_bounds__(dense_shape::threads, sizeof(Real) == 4 ? 2 : 1)
    assign_densely(device_points source, point_runs runs, const Real* __restrict__ centres, std::uint32_t clusters,
                   point_outputs out) {
  constexpr std::uint32_t side = dense_shape::side;
  constexpr std::uint32_t each = dense_shape::each;
  constexpr std::uint32_t span = dense_shape::span;
  // NOLINTBEGIN(*-avoid-c-arrays)
  __shared__ alignas(16) Real point_stage[side][span + 4];
  __shared__ alignas(16) Real centre_stage[side][span + 4];
  const auto dimensions = static_cast<std::uint32_t>(source.points.dimensions);
  const std::uint32_t across = threadIdx.x % side;
  const std::uint32_t down = threadIdx.x / side;
  const std::size_t first = runs.begin + std::size_t{blockIdx.x} * span;
  // A thread's eight are two groups of four, so that neighbors read neighboring 16 bytes.
  const auto slot = [](std::uint32_t thread, std::uint32_t index) {
    return index / 4 * (span / 2) + 4 * thread + index % 4;
  };

  best_two<Real> result;
  for (std::uint32_t first_centre = 0; first_centre < clusters; first_centre += span) {
    Real totals[each][each] = {};
    for (std::uint32_t first_dimension = 0; first_dimension < dimensions; first_dimension += side) {
      __syncthreads();
      const std::uint32_t dimension = first_dimension + across;
#pragma unroll
      for (std::uint32_t at = down; at < span + down; at += side) {
        const std::uint32_t centre = lesser(first_centre + at, clusters - 1);
        point_stage[across][at] =
            dimension < dimensions ? static_cast<Real>(source.coordinate(lesser(first + at, runs.end - 1), dimension))
                                   : 0;
        centre_stage[across][at] = dimension < dimensions ? centres[centre * dimensions + dimension] : 0;
      }
      __syncthreads();
#pragma unroll 4
      for (std::uint32_t staged = 0; staged < side; ++staged) {
#pragma unroll
        for (std::uint32_t pair = 0; pair < each * each; ++pair) {
          const Real gap =
              point_stage[staged][slot(down, pair / each)] - centre_stage[staged][slot(across, pair % each)];
          totals[pair / each][pair % each] += gap * gap;
        }
      }
    }
    // NOLINTEND(*-avoid-c-arrays)
#pragma unroll
    for (std::uint32_t point = 0; point < each; ++point) {
      best_two<Real> found = across == point ? result : best_two<Real>{};
#pragma unroll
      for (std::uint32_t index = 0; index < each; ++index) {
        const std::uint32_t centre = first_centre + slot(across, index);
        if (centre < clusters) found.offer(totals[point][index], centre);
      }
      for (int distance = 1; distance < static_cast<int>(side); distance *= 2) found.merge_with_thread(distance);
      if (across == point) result = found;
    }
  }
  const std::size_t point = first + slot(down, across);
  if (across >= each || point >= runs.end) return;
  out.nearest[point] = result.best_centre;
  if (out.to_nearest != nullptr) out.to_nearest[point] = result.best;
  if (out.second == nullptr) return;
  out.second[point] = result.next_centre;
  out.to_second[point] = result.next;
}

/// A warp adds up one run, with its threads across the dimensions.
template <std::floating_point Real>
__global__ void sum_assignments(device_points source, point_runs runs, const Real* __restrict__ centres,
                                const std::uint32_t* __restrict__ nearest, fixed_point_sums sums) {
  const std::size_t run = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / gpu::warp_size;
  if (run >= runs.count()) return;
  const auto dimensions = static_cast<std::uint32_t>(source.points.dimensions);
  for (std::size_t point = runs.begin_of(run) + gpu::place_in_warp(); point < runs.end_of(run) && sums.wanted();
       point += gpu::warp_size)
    sums.add_own_mass(nearest[point] * (dimensions + 1) + dimensions, source.weight(point));

  double objective = 0;
  for (std::uint32_t dimension = gpu::place_in_warp(); dimension < dimensions; dimension += gpu::warp_size) {
    // Points in a row with one centre add up first, or a single centre would have all threads wait for it.
    std::uint32_t owner = nearest[runs.begin_of(run)];
    double pull = 0;
#pragma unroll 4
    for (std::size_t point = runs.begin_of(run); point < runs.end_of(run); ++point) {
      const std::uint32_t centre = nearest[point];
      const double gap = centres[centre * dimensions + dimension] - source.coordinate(point, dimension);
      const double more = source.weight(point) * gap;
      objective += more * gap;
      if (centre != owner && sums.wanted()) sums.add_own(owner * (dimensions + 1) + dimension, pull);
      pull = centre != owner ? more : pull + more;
      owner = centre;
    }
    if (sums.wanted()) sums.add_own(owner * (dimensions + 1) + dimension, pull);
  }
  objective = warp_ops<double>::sum(objective);
  if (gpu::place_in_warp() == 0) runs.objectives[run] = objective;
}

}  // namespace hyperlz::detail
