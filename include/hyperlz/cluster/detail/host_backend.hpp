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
    return make_host_context(exec_, *all_points(units), sample, clusters, units.is_single);
  }

  std::unique_ptr<annealer> make_annealer(std::size_t clusters) override {
    return make_host_annealer(exec_, points_, weights_, clusters);
  }

  void scale_rows(std::vector<double> scales) override {
    row_scales_ = std::move(scales);
    points_.row_scales = row_scales_.data();
  }

 private:
  executor_ref exec_;
  point_source points_;
  std::span<const double> weights_;
  std::vector<double> row_scales_;
};

}  // namespace hyperlz::detail

#ifndef HYPERLZ_COMPILED
#include <hyperlz/cluster/detail/anneal/annealer_impl.hpp>
#endif
