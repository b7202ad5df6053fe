// HSCM. Points are in host or device memory. Where an `out` is given, it is device memory for the result.

#include <nanobind/stl/optional.h>

#include <optional>

#include "call.hpp"
#include "convert.hpp"
#include "module.hpp"

namespace hyperlz::python {
namespace {

using device_out = std::optional<nb::ndarray<>>;
using optional_weights = std::optional<host_vector<double>>;

/// NumPy has no bfloat16, so its bits may come as uint16.
runtime::point_view points_in(const any_array& array) {
  if (array.dtype().bits == 16 && array.dtype().code == nb::dtype<float>().code) return view_of<const float16>(array);
  if (array.dtype().bits == 16) return view_of<const bfloat16>(array);
  if (array.dtype() == nb::dtype<float>()) return view_of<const float>(array);
  return view_of<const double>(array);
}

std::span<const double> weights_in(const optional_weights& weights) {
  return weights ? span_of(*weights) : std::span<const double>{};
}

/// One pass over the points, of the dozens that a clustering makes.
double pass_seconds(const any_array& points, const host_matrix& centres) {
  return runtime::clustering_seconds(points_in(points), centres.shape(0)) / 10;
}

hscm_options search_options_from(const nb::dict& given) {
  hscm_options options{.clusters = number_from<std::size_t>(given["n_clusters"], "n_clusters"),
                       .method = choice_from<hscm_method>(given["method"], "method", method_spellings),
                       .effort = number_from<double>(given["effort"], "effort"),
                       .seed = number_from<std::uint64_t>(given["seed"], "random_state"),
                       .spherical = static_cast<bool>(nb::bool_{given["spherical"]})};
  if (const nb::handle limit = given["time_limit"]; !limit.is_none()) {
    options.time_limit.emplace(number_from<double>(limit, "time_limit"));
    if (!(options.time_limit->count() >= 0)) refuse("time_limit", "a number of seconds", limit);
  }
  return options;
}

nb::tuple cluster(const call_options& options, const any_array& points, const nb::dict& settings,
                  const optional_weights& weights, const std::optional<host_matrix>& start, const device_out& out) {
  const hscm_options search = search_options_from(settings);
  // Even a small search may go on for a second.
  const double seconds = 2 * brief + runtime::clustering_seconds(points_in(points), search.clusters);
  clustering fit = call(options, seconds, [points, search, weights, start, out](job& on) {
    const fit_inputs inputs{weights_in(weights), view_of<const double>(start.value_or(host_matrix{})), on.on_search()};
    return out ? on.gpu().cluster(points_in(points), search, inputs, static_cast<std::uint32_t*>(out->data()))
               : on.worker().cluster(points_in(points), search, runtime::optimizer_name::lbfgs, inputs);
  });
  return nb::make_tuple(to_numpy(std::move(fit.centres)), to_numpy(std::move(fit.labels)), fit.objective, fit.occupied,
                        fit.work.passes);
}

nb::object predict(const call_options& options, const any_array& points, const host_matrix& centres, bool spherical,
                   const device_out& out) {
  return to_numpy(call(options, pass_seconds(points, centres),
                       [points, centres, spherical, out](job& on) -> std::vector<std::uint32_t> {
                         if (!out)
                           return on.worker().predict({view_of<const double>(centres), spherical}, points_in(points));
                         on.gpu().predict({view_of<const double>(centres), spherical}, points_in(points),
                                          static_cast<std::uint32_t*>(out->data()));
                         return {};
                       }));
}

nb::object transform(const call_options& options, const any_array& points, const host_matrix& centres, bool spherical,
                     const device_out& out) {
  return to_numpy(
      call(options, pass_seconds(points, centres), [points, centres, spherical, out](job& on) -> matrix<double> {
        if (!out) return on.worker().transform({view_of<const double>(centres), spherical}, points_in(points));
        on.gpu().transform({view_of<const double>(centres), spherical}, points_in(points),
                           static_cast<double*>(out->data()));
        return {};
      }));
}

double objective(const call_options& options, const any_array& points, const host_matrix& centres, bool spherical,
                 const optional_weights& weights) {
  return call(options, pass_seconds(points, centres), [points, centres, spherical, weights](job& on) {
    return on.worker().objective({view_of<const double>(centres), spherical}, points_in(points), weights_in(weights));
  });
}

}  // namespace

void bind_clustering(nb::module_& module) {
  const auto given = nb::arg();
  const auto optional = nb::arg().none();
  module.def("cluster", cluster, given, given, given, optional, optional, optional);
  module.def("predict", predict, given, given, given, given, optional);
  module.def("transform", transform, given, given, given, given, optional);
  module.def("objective", objective, given, given, given, given, optional);
}

}  // namespace hyperlz::python
