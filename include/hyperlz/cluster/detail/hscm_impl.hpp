#pragma once

#include <cstdint>
#include <hyperlz/cluster/detail/fit.hpp>
#include <hyperlz/cluster/detail/host_backend.hpp>
#include <hyperlz/cluster/hscm.hpp>
#include <memory>
#include <span>

namespace hyperlz::detail {

HYPERLZ_IMPL backend_maker host_backend_maker(const executor_ref& exec) {
  return [exec](const point_source& points, std::span<const double> weights) {
    return std::make_unique<host_backend>(exec, points, weights);
  };
}

HYPERLZ_IMPL clustering fit_points(const backend_maker& make, const communicator& peers, const point_source& points,
                                   const any_optimizer& optimizer, const hscm_options& options,
                                   const fit_inputs& inputs, std::uint32_t* device_labels) {
  clustering result;
  peers.together([&] {
    check_fit(points, options, inputs);
    // Ranks repeat the small steps of a fit, and must all come to the same results.
    const instruction_scope rounding{
        static_cast<instruction_set>(peers.least(static_cast<std::uint64_t>(instructions_in_use())))};
    const scaled_weights weights{inputs.weights};
    const std::unique_ptr<backend> place = make(points, weights.values);
    if (options.spherical) put_points_on_sphere(*place, points.dimensions);
    result = fit_run{*place, peers, points, weights.unit, optimizer, options, inputs}.run(device_labels);
  });
  return result;
}

HYPERLZ_IMPL double measure_points(const backend_maker& make, const communicator& peers,
                                   matrix_view<const double> centres, const point_source& points, bool spherical,
                                   const point_outputs& outputs, std::span<const double> weights) {
  double objective = 0;
  peers.together([&] {
    check_sizes(points, centres.rows());
    check_centres(centres, points.dimensions);
    check_weights(weights, points.size);
    const scaled_weights scaled{weights};
    const std::unique_ptr<backend> place = make(points, scaled.values);
    matrix<double> placed{centres};
    if (spherical) {
      put_points_on_sphere(*place, points.dimensions);
      put_centres_on_sphere(placed);
    }
    const std::unique_ptr<objective_function> all = place->all_points(frame{points.dimensions});
    require_same_problem(peers, *all, {.spherical = spherical}, {.weights = weights, .centres = centres});
    objective = scaled.unit * labeller{*place, *all, points}.objective(placed, outputs);
  });
  return objective;
}

}  // namespace hyperlz::detail
