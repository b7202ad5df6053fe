#pragma once

#include <cmath>
#include <cstddef>
#include <hyperlz/cluster/detail/objective/bundled_set.hpp>
#include <hyperlz/cluster/detail/objective/layer_terms.hpp>
#include <hyperlz/cluster/detail/objective/leaves.hpp>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

// Smoothing blurs whatever is finer than τ, so a smoothed pass may take the means of kd-leaves that are smaller than
// that in place of their points.
namespace hyperlz::detail {

/// Ever coarser means of the same points. The first layer is the one that counts.
class layered_set {
 public:
  /// `sorted` is in the order of a kd-tree, down to runs of `leaf` points, or of `layer_ratio` if that is 1.
  layered_set(const std::shared_ptr<const bundled_set>& sorted, std::size_t leaf, std::size_t clusters)
      : sets_{sorted}, terms_(1) {
    const weighted_points& points = sorted->points();
    if (points.points.columns() > objective_tuning::most_merged_dimensions) return;
    double first_error = 0;
    if (leaf > 1) {
      merged_leaves first = merge_leaves(points, leaf);
      first_error = first.error;
      sets_.front() = std::make_shared<bundled_set>(std::move(first.means), sorted->is_single());
    }
    const double mass = std::accumulate(points.weights.begin(), points.weights.end(), 0.0);
    for (leaf *= objective_tuning::layer_ratio;
         sets_.size() < objective_tuning::most_layers &&
         points.size() / leaf >= objective_tuning::least_means_a_cluster * clusters;
         leaf *= objective_tuning::layer_ratio) {
      merged_leaves next = merge_leaves(points, leaf);
      terms_.push_back({std::sqrt(next.error / mass), next.error - first_error});
      sets_.push_back(std::make_shared<bundled_set>(std::move(next.means), sorted->is_single()));
    }
  }

  [[nodiscard]] const weighted_points& points(std::size_t layer) const { return sets_[layer]->points(); }
  [[nodiscard]] std::span<const layer_terms> terms() const { return terms_; }

  /// The set must outlive the result.
  [[nodiscard]] std::unique_ptr<objective_function> objective_on(const executor_ref& exec) const {
    return std::make_unique<layered_objective>(*this, exec);
  }

 private:
  class layered_objective final : public objective_function {
   public:
    layered_objective(const layered_set& set, const executor_ref& exec)
        : objective_function{set.points(0).size(), set.points(0).points.columns(), set.points(0).weights},
          terms_{set.terms_} {
      for (const auto& bundles : set.sets_) layers_.push_back(bundles->objective_on(exec));
    }

    [[nodiscard]] matrix<double> rows(std::span<const std::size_t> points) const override {
      return layers_.front()->rows(points);
    }

   private:
    double run_pass(const pass_request& request) override {
      const std::size_t layer = layer_for(terms_.data(), terms_.size(), request.shape.tau);
      const double objective = layers_[layer]->pass(request);
      work += std::exchange(layers_[layer]->work, 0);
      return objective + terms_[layer].hidden;
    }

    std::span<const layer_terms> terms_;
    std::vector<std::unique_ptr<objective_function>> layers_;
  };

  std::vector<std::shared_ptr<const bundled_set>> sets_;
  std::vector<layer_terms> terms_;
};

}  // namespace hyperlz::detail
