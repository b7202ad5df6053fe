#pragma once

#include <hyperlz/cluster/detail/objective/bundled_set.hpp>
#include <hyperlz/cluster/detail/objective/host_objective.hpp>
#include <memory>
#include <span>
#include <utility>

namespace hyperlz::detail {

HYPERLZ_IMPL std::unique_ptr<objective_function> make_host_objective(const executor_ref& exec,
                                                                     const point_source& points,
                                                                     std::span<const double> weights,
                                                                     const frame& units) {
  if (units.is_single) return std::make_unique<host_objective<float>>(exec, points, weights, units);
  return std::make_unique<host_objective<double>>(exec, points, weights, units);
}

HYPERLZ_IMPL bundled_set::bundled_set(weighted_points set, bool is_single, const executor_ref& exec)
    : set_{std::move(set)} {
  if (is_single) {
    singles_ = std::make_shared<buffer<float>>(make_bundles<float>(set_, host_bundle_width, exec));
  } else {
    doubles_ = std::make_shared<buffer<double>>(make_bundles<double>(set_, host_bundle_width, exec));
  }
}

HYPERLZ_IMPL std::unique_ptr<objective_function> bundled_set::objective_on(const executor_ref& exec) const {
  const frame same{set_.points.columns()};
  if (singles_) return std::make_unique<host_objective<float>>(exec, set_.source(), set_.weights, same, singles_);
  return std::make_unique<host_objective<double>>(exec, set_.source(), set_.weights, same, doubles_);
}

}  // namespace hyperlz::detail
