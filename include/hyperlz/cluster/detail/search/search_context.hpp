#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <hyperlz/cluster/detail/objective/host_objective.hpp>
#include <hyperlz/cluster/detail/objective/kd_sorter.hpp>
#include <hyperlz/cluster/detail/objective/layered_set.hpp>
#include <hyperlz/cluster/detail/search/candidate.hpp>
#include <hyperlz/cluster/detail/search/seeding.hpp>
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
    for (std::size_t lane = 0; lane < exec.lanes(); ++lane) by_lane.push_back(layers->objective_on({}));
  }
};

inline std::size_t sample_size(std::size_t clusters, std::size_t dimensions) {
  return std::max<std::size_t>(dimensions <= most_merged_dimensions ? 1U << 17 : 1U << 16, 256 * clusters);
}

inline std::size_t leaf_size(std::size_t points, std::size_t clusters, std::size_t dimensions) {
  const std::size_t leaf = std::bit_floor(points / std::max<std::size_t>(2048, 64 * clusters));
  return dimensions <= most_merged_dimensions && leaf >= 2 ? leaf : 1;
}

/// Keeps the points of `sample` in bundles in host memory.
inline search_context make_host_context(const executor_ref& exec, const objective_function& all,
                                        const weighted_sample& sample, std::size_t clusters, bool is_single) {
  const std::size_t leaf = leaf_size(sample.size(), clusters, all.dimensions());
  const weighted_points unsorted = sample.taken_from(all);
  const std::size_t sorted_run = all.dimensions() > most_merged_dimensions ? host_bundle_width
                                 : leaf > 1                                ? leaf
                                                                           : layer_ratio;
  search_context context;
  context.sample_bundles = std::make_shared<bundled_set>(kd_sorter{unsorted, sorted_run}.sorted(exec), is_single, exec);
  context.layers = std::make_unique<layered_set>(context.sample_bundles, leaf, clusters);
  if (leaf > 1) context.sample = context.sample_bundles->objective_on(exec);
  context.objective = context.layers->objective_on(exec);
  return context;
}

inline std::vector<std::uint32_t> label_storage(std::size_t points) {
  std::vector<std::uint32_t> labels;
  labels.reserve(points);
  ask_for_huge_pages(labels.data(), points * sizeof(std::uint32_t));
  labels.resize(points);
  return labels;
}

/// Where a fit runs.
class backend {
 public:
  backend() = default;
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;
  backend(backend&&) = delete;
  backend& operator=(backend&&) = delete;
  virtual ~backend() = default;

  [[nodiscard]] virtual executor_ref host() = 0;
  [[nodiscard]] virtual std::unique_ptr<objective_function> all_points(const frame& units) = 0;
  [[nodiscard]] virtual search_context make_context(const frame& units, const weighted_sample& sample,
                                                    std::size_t clusters) = 0;

  /// The result gives `label_storage` once.
  [[nodiscard]] virtual std::function<std::vector<std::uint32_t>()> promise_labels(std::size_t points) {
    return [points] { return label_storage(points); };
  }
};

class host_backend final : public backend {
 public:
  template <executor Executor, class Optimizer>
  host_backend(Executor& exec, const point_source& points, std::span<const double> weights,
               const Optimizer& /*optimizer*/)
      : exec_{exec}, points_{points}, weights_{weights} {}

  executor_ref host() override { return exec_; }

  std::unique_ptr<objective_function> all_points(const frame& units) override {
    if (units.is_single) return std::make_unique<host_objective<float>>(exec_, points_, weights_, units);
    return std::make_unique<host_objective<double>>(exec_, points_, weights_, units);
  }

  search_context make_context(const frame& units, const weighted_sample& sample, std::size_t clusters) override {
    search_context context = make_host_context(exec_, *all_points(units), sample, clusters, units.is_single);
    // Passes too small to share leave the lanes to try moves side by side. The result is the same.
    if (2 * pass_chunks(context.objective->size(), clusters, points_.dimensions) <=
        exec_.peers().least(exec_.lanes()) * exec_.peers().size())
      context.open_lanes(exec_);
    return context;
  }

 private:
  executor_ref exec_;
  point_source points_;
  std::span<const double> weights_;
};

}  // namespace hyperlz::detail
