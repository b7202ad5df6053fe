#pragma once

#include <hyperlz/cluster/detail/objective/bundles.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <memory>
#include <span>
#include <utility>

namespace hyperlz::detail {

/// Over points in host memory, in the precision of `units`.
std::unique_ptr<objective_function> make_host_objective(const executor_ref& exec, const point_source& points,
                                                        std::span<const double> weights, const frame& units);

/// Makes objectives over a set that is kept in bundles. Each has its own scratch, and all share the bundles.
class bundled_set {
 public:
  bundled_set(weighted_points set, bool is_single, const executor_ref& exec = {});

  [[nodiscard]] const weighted_points& points() const { return set_; }
  [[nodiscard]] bool is_single() const { return singles_ != nullptr; }
  [[nodiscard]] std::unique_ptr<objective_function> objective_on(const executor_ref& exec) const;

 private:
  weighted_points set_;
  std::shared_ptr<const buffer<float>> singles_;
  std::shared_ptr<const buffer<double>> doubles_;
};

}  // namespace hyperlz::detail

#ifndef HYPERLZ_COMPILED
#include <hyperlz/cluster/detail/objective/objective_impl.hpp>
#endif
