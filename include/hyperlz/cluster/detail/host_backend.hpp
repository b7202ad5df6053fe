#pragma once

#include <cstddef>
#include <hyperlz/cluster/detail/backend.hpp>
#include <memory>
#include <span>
#include <utility>

namespace hyperlz::detail {

class host_backend final : public backend {
 public:
  host_backend(executor_ref exec, const point_source& points, std::span<const double> weights)
      : exec_{std::move(exec)}, points_{points}, weights_{weights} {}

  executor_ref host() override { return exec_; }

  std::unique_ptr<objective_function> all_points(const frame& units) override {
    return make_host_objective(exec_, points_, weights_, units);
  }

  search_context make_context(const frame& units, const weighted_sample& sample, std::size_t clusters) override {
    search_context context = make_host_context(exec_, *all_points(units), sample, clusters, units.is_single);
    // Passes too small to share leave the lanes to try moves side by side. The result is the same.
    if (2 * objective_tuning::host_chunks(context.objective->size(), clusters, points_.dimensions) <=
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
