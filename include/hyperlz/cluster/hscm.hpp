#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <hyperlz/cluster/detail/point_source.hpp>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/device_view.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/optim/detail/any_optimizer.hpp>
#include <hyperlz/optim/lbfgs.hpp>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace hyperlz {

/// `double`, `float`, or 16 bits: `float16`, `bfloat16`, and the like types of CUDA and C++23.
template <class T>
concept coordinate = detail::number_format_of<std::remove_const_t<T>>() != detail::number_format::none;

namespace detail {

class backend;

// Under a shared_ptr, GCC would optimize all of the search in programs that never cluster.
using backend_maker = std::function<std::unique_ptr<backend>(const point_source&, std::span<const double> weights)>;

backend_maker host_backend_maker(const executor_ref& exec);

/// The labels go to `device_labels` if that is given, unless the result has them.
clustering fit_points(const backend_maker& make, const communicator& peers, const point_source& points,
                      const any_optimizer& optimizer, const hscm_options& options, const fit_inputs& inputs,
                      std::uint32_t* device_labels = nullptr);

/// Returns the objective.
double measure_points(const backend_maker& make, const communicator& peers, matrix_view<const double> centres,
                      const point_source& points, bool spherical, const point_outputs& outputs,
                      std::span<const double> weights = {});

/// What only GPUs need, which hscm.cuh defines.
template <class Devices>
struct device_clustering;

/// Only a fit needs an optimizer.
template <executor Executor, quasi_newton... Optimizer>
backend_maker backend_maker_for(Executor& exec, const Optimizer&... optimizer) {
  if constexpr (device_executor<Executor>) {
    await_caller(exec);
    return device_clustering<device_ref_for<Executor>>::maker(exec, optimizer...);
  } else {
    return host_backend_maker(exec);
  }
}

}  // namespace detail

/// The Hyperbolic Smoothing Clustering Method: finds centres that minimise the sum of squared distances from
/// points to the nearest of them.
///
/// Points are rows of a view, in host memory or, for a `device_executor`, in host or device memory. A seed
/// gives the same result for any number of threads, and on GPUs from run to run. Bad input throws
/// `input_error`.
template <class QuasiNewton = lbfgs>
class hscm {
  // As a constraint this would fail the deduction of the class's arguments, with three errors instead of one.
  static_assert(quasi_newton<QuasiNewton>);

 public:
  explicit hscm(const hscm_options& options, QuasiNewton optimizer = {})
      : options_{options}, optimizer_{std::move(optimizer)} {}

  template <executor Executor, coordinate Real>
  [[nodiscard]] clustering fit(Executor&& exec, matrix_view<Real> points, const fit_inputs& inputs = {}) const {
    return detail::fit_points(detail::backend_maker_for(exec, optimizer_), detail::peers_of(exec),
                              detail::point_source{points}, detail::any_optimizer{optimizer_}, options_, inputs);
  }

  /// Each point's nearest centre, the first of equals, by distances in double precision.
  template <executor Executor, coordinate Real>
  [[nodiscard]] std::vector<std::uint32_t> predict(Executor&& exec, matrix_view<const double> centres,
                                                   matrix_view<Real> points) const {
    std::vector<std::uint32_t> labels = detail::label_storage(points.rows());
    detail::measure_points(detail::backend_maker_for(exec), detail::peers_of(exec), centres,
                           detail::point_source{points}, options_.spherical, {.nearest = labels.data()});
    return labels;
  }

  /// The Euclidean distance from each point, by row, to each centre.
  template <executor Executor, coordinate Real>
  [[nodiscard]] matrix<double> transform(Executor&& exec, matrix_view<const double> centres,
                                         matrix_view<Real> points) const {
    auto distances = matrix<double>::for_overwrite(points.rows(), centres.rows());
    detail::measure_points(detail::backend_maker_for(exec), detail::peers_of(exec), centres,
                           detail::point_source{points}, options_.spherical, {.to_all = distances.values().data()});
    return distances;
  }

  /// The sum of the squared distances from the points to their nearest centres, each times its weight if there are any.
  template <executor Executor, coordinate Real>
  [[nodiscard]] double objective(Executor&& exec, matrix_view<const double> centres, matrix_view<Real> points,
                                 std::span<const double> weights = {}) const {
    return detail::measure_points(detail::backend_maker_for(exec), detail::peers_of(exec), centres,
                                  detail::point_source{points}, options_.spherical, {}, weights);
  }

  // The first three for a `gpu::device_view`, which leave their results in device memory: a `gpu::clustering`, or a
  // `gpu::device_matrix`. Each waits for the caller's stream, and returns when its results are complete.

  template <device_executor Executor, coordinate Real>
  [[nodiscard]] auto fit(Executor&& exec, gpu::device_view<Real> points, const fit_inputs& inputs = {}) const {
    return detail::device_clustering<detail::device_ref_for<Executor>>::fit(exec, detail::point_source{points.raw()},
                                                                            optimizer_, options_, inputs);
  }

  template <device_executor Executor, coordinate Real>
  [[nodiscard]] auto predict(Executor&& exec, gpu::device_view<const double> centres,
                             gpu::device_view<Real> points) const {
    return detail::device_clustering<detail::device_ref_for<Executor>>::predict(
        exec, centres, detail::point_source{points.raw()}, options_.spherical);
  }

  template <device_executor Executor, coordinate Real>
  [[nodiscard]] auto transform(Executor&& exec, gpu::device_view<const double> centres,
                               gpu::device_view<Real> points) const {
    return detail::device_clustering<detail::device_ref_for<Executor>>::transform(
        exec, centres, detail::point_source{points.raw()}, options_.spherical);
  }

 private:
  hscm_options options_;
  QuasiNewton optimizer_;
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/cluster/detail/hscm_impl.hpp>
#endif
