#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/cluster/detail/objective/kd_sorter.hpp>
#include <hyperlz/cluster/detail/objective/layered_set.hpp>
#include <hyperlz/cluster/detail/search/candidate.hpp>
#include <hyperlz/cluster/detail/search/sampling.hpp>
#include <hyperlz/cluster/detail/search/search_tuning.hpp>
#include <memory>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Descends from many candidates at once.
class batch_solver {
 public:
  batch_solver() = default;
  batch_solver(const batch_solver&) = delete;
  batch_solver& operator=(const batch_solver&) = delete;
  batch_solver(batch_solver&&) = delete;
  batch_solver& operator=(batch_solver&&) = delete;
  virtual ~batch_solver() = default;

  virtual void descend(std::span<candidate* const> batch) = 0;
};

/// The points that a search runs on, and the means to evaluate them.
struct search_context {
  std::shared_ptr<const bundled_set> sample_bundles;
  std::unique_ptr<layered_set> layers;

  std::unique_ptr<objective_function> sample;     ///< Only where the means of its kd-leaves stand in for it
  std::unique_ptr<objective_function> objective;  ///< Each pass uses all lanes

  executor_ref lanes;                                        ///< For trying several moves at once
  std::vector<std::unique_ptr<objective_function>> by_lane;  ///< Each pass uses one lane
  std::size_t moves_at_once = 1;
  std::unique_ptr<batch_solver> batches;
  double speed = 1;  ///< How many times one core's work the search may do

  /// A batch's finalists are polished on every rank, and must come out the same, so they are left to finish.
  void end_by(const deadline& until) const {
    objective->until = until;
    if (sample) sample->until = until;
    for (const auto& each : by_lane) each->until = batches ? deadline{} : until.alone();
  }

  void open_lanes(const executor_ref& exec) {
    lanes = exec;
    moves_at_once = exec.peers().least(exec.lanes()) * exec.peers().size();
    while (by_lane.size() < exec.lanes()) by_lane.push_back(layers->objective_on({}));
  }
};

/// Keeps the points of `sample` in bundles in host memory.
inline search_context make_host_context(const executor_ref& exec, const objective_function& all,
                                        const weighted_sample& sample, std::size_t clusters, bool is_single) {
  const std::size_t leaf = search_tuning::leaf_size(sample.size(), clusters, all.dimensions());
  const weighted_points unsorted = sample.taken_from(all);
  const std::size_t sorted_run = all.dimensions() > objective_tuning::most_merged_dimensions ? host_bundle_width
                                 : leaf > 1 ? leaf
                                            : objective_tuning::layer_ratio;
  search_context context;
  context.sample_bundles = std::make_shared<bundled_set>(kd_sorter{unsorted, sorted_run}.sorted(exec), is_single, exec);
  context.layers = std::make_unique<layered_set>(context.sample_bundles, leaf, clusters);
  if (leaf > 1) context.sample = context.sample_bundles->objective_on(exec);
  context.objective = context.layers->objective_on(exec);
  // Passes too small to share leave the lanes to try moves side by side. The result is the same.
  if (2 * objective_tuning::host_chunks(context.objective->size(), clusters, all.dimensions()) <=
      exec.peers().least(exec.lanes()) * exec.peers().size())
    context.open_lanes(exec);
  return context;
}

}  // namespace hyperlz::detail
