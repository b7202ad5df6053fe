#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/deadline.hpp>
#include <hyperlz/cluster/detail/search/sampling.hpp>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/simd/warp_ops.cuh>
#include <span>
#include <vector>

// `seeder`'s greedy k-means++ for points that stay on a device. Each centre takes two launches, and none is waited for.
namespace hyperlz::detail {

struct seeding_state {
  static constexpr unsigned threads = 256;
  static constexpr unsigned most_trials = 18;  ///< No less than `seed_centres` makes for `max_clusters`

  const double* points;  ///< By row
  const double* weights;
  std::size_t size;
  std::size_t dimensions;
  double* distances;        ///< Squared, from each point to the centres so far
  double* trial_distances;  ///< The same with each candidate added
  std::size_t* candidates;

  [[nodiscard]] __device__ double cost(const double* from, std::size_t point) const {
    return weights != nullptr ? weights[point] * from[point] : from[point];
  }
};

/// A warp takes one point and one candidate.
struct cover_points {
  using index_type = std::size_t;
  seeding_state state;
  bool is_first;

  __device__ void operator()(std::size_t thread) const {
    const std::size_t task = thread / gpu::warp_size;
    const std::size_t point = task % state.size;
    const double* own = state.points + point * state.dimensions;
    const double* candidate = state.points + state.candidates[task / state.size] * state.dimensions;
    double distance = 0;
    for (std::size_t at = gpu::place_in_warp(); at < state.dimensions; at += gpu::warp_size)
      distance += (own[at] - candidate[at]) * (own[at] - candidate[at]);
    distance = warp_ops<double>::sum(distance);
    if (gpu::place_in_warp() == 0)
      state.trial_distances[task] = is_first ? distance : lesser(distance, state.distances[point]);
  }
};

/// Keeps the best of `trials` candidates as `chosen`, and draws the next ones by the uniform numbers `draws`.
/// A thread sums every `threads`-th point, and those sums are added in order, so the result repeats.
template <class = void>
__global__ void __launch_bounds__(seeding_state::threads)
    keep_best_candidate(seeding_state state, unsigned trials, std::size_t* chosen, const double* draws,
                        unsigned next_trials) {
  constexpr unsigned threads = seeding_state::threads;
  __shared__ double totals[seeding_state::most_trials][threads + 1];  // NOLINT(*-avoid-c-arrays)
  for (unsigned trial = 0; trial < trials; ++trial) {
    double sum = 0;
    for (std::size_t point = threadIdx.x; point < state.size; point += threads)
      sum += state.cost(state.trial_distances + trial * state.size, point);
    totals[trial][threadIdx.x + 1] = sum;
  }
  __syncthreads();
  if (threadIdx.x < trials) {
    double* running = totals[threadIdx.x];
    running[0] = 0;
    for (unsigned part = 0; part < threads; ++part) running[part + 1] += running[part];
  }
  __syncthreads();
  unsigned best = 0;
  for (unsigned trial = 1; trial < trials; ++trial)
    best = totals[trial][threads] < totals[best][threads] ? trial : best;
  const double* kept = state.trial_distances + best * state.size;
  for (std::size_t point = threadIdx.x; point < state.size; point += threads) state.distances[point] = kept[point];
  if (threadIdx.x == 0) *chosen = state.candidates[best];
  __syncthreads();

  if (threadIdx.x >= next_trials) return;
  const double* running = totals[best];
  const double target = draws[threadIdx.x] * running[threads];
  const auto parts = static_cast<unsigned>(lesser<std::size_t>(threads, state.size));
  std::size_t point = partition_index(0U, parts - 1, [&](unsigned part) { return running[part + 1] <= target; });
  for (double sum = running[point]; point + threads < state.size; point += threads) {
    sum += state.cost(kept, point);
    if (sum > target) break;
  }
  state.candidates[threadIdx.x] = point;
}

/// The points of `sample` that become centres. `coordinates` are the sample's. Once time is up, the rest are drawn
/// without regard to each other.
template <class Stream>
std::vector<std::size_t> seed_on_device(const Stream& queue, const gpu::device_buffer<double>& coordinates,
                                        const weighted_sample& sample, std::size_t clusters, std::size_t trials,
                                        random_stream& random, const deadline& until) {
  const auto width = static_cast<unsigned>(std::min<std::size_t>(trials, seeding_state::most_trials));
  std::vector<double> uniforms(clusters * width);
  for (double& each : uniforms) each = random.uniform();
  const gpu::device_buffer<double> draws{queue, uniforms};
  const gpu::device_buffer<double> weights{queue, sample.weights};
  const gpu::device_buffer<double> distances{queue, (1 + width) * sample.size()};
  const gpu::device_buffer<std::size_t> candidates{queue, std::vector<std::size_t>(width, random.below(sample.size()))};
  const gpu::device_buffer<std::size_t> chosen{queue, clusters};
  const seeding_state state{coordinates.data(), weights.data(),
                            sample.size(),      coordinates.size() / sample.size(),
                            distances.data(),   distances.data() + sample.size(),
                            candidates.data()};
  const auto is_late = [&] {
    queue.wait();
    return until.has_passed();
  };
  std::size_t count = 0;
  for (; count < clusters && !(until.limit && count % 32 == 1 && is_late()); ++count) {
    const unsigned tried = count == 0 ? 1 : width;
    gpu::for_each(queue, tried * sample.size() * gpu::warp_size, cover_points{state, count == 0});
    gpu::launch(queue, keep_best_candidate<>, {1, seeding_state::threads}, state, tried, chosen.data() + count,
                draws.data() + count * width, width);
  }
  std::vector<std::size_t> places(count);
  chosen.copy_to(std::span{places});
  if (count < clusters) {
    std::vector<double> running(sample.size());
    distances.copy_to(std::span{running});
    for (std::size_t point = 0; point < running.size(); ++point)
      running[point] =
          (point != 0 ? running[point - 1] : 0) + running[point] * (sample.weights.empty() ? 1 : sample.weights[point]);
    while (places.size() < clusters) places.push_back(random.weighted(running));
  }
  for (std::size_t& place : places) place = sample.points[place];
  return places;
}

}  // namespace hyperlz::detail
