#pragma once

#include <concepts>
#include <cstdint>
#include <hyperlz/cluster/detail/fit.hpp>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/optim/lbfgs.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace hyperlz {

template <class T>
concept coordinate = std::same_as<std::remove_const_t<T>, float> || std::same_as<std::remove_const_t<T>, double>;

namespace detail {

/// Ranks repeat the small steps of a fit, and must all come to the same results.
inline instruction_scope round_alike(const communicator& peers) {
  return instruction_scope{
      static_cast<instruction_set>(peers.least(static_cast<std::uint64_t>(instructions_in_use())))};
}

template <class Executor>
class device_backend;

template <executor Executor>
using backend_for = host_or_device<Executor, host_backend, device_backend<Executor>>;

}  // namespace detail

/// The Hyperbolic Smoothing Clustering Method: finds centres that minimise the sum of squared distances from
/// points to the nearest of them.
///
/// Points are rows of a view, in host memory or, for a `gpu::device_set`, in host or device memory. A seed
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
    clustering result;
    const communicator peers = detail::peers_of(exec);
    peers.together([&, this] {
      const detail::point_source source{matrix_view<const Real>{points}};
      detail::check_fit(source, options_, inputs);
      const detail::instruction_scope rounding = detail::round_alike(peers);
      const detail::scaled_weights weights{inputs.weights};
      detail::backend_for<std::remove_reference_t<Executor>> place{exec, source, weights.values, optimizer_};
      const detail::any_optimizer optimizer{optimizer_};
      result = detail::fit_run{place, peers, source, weights.unit, optimizer, options_, inputs}.run();
    });
    return result;
  }

  /// Each point's nearest centre, the first of equals, by distances in double precision.
  template <executor Executor, coordinate Real>
  [[nodiscard]] std::vector<std::uint32_t> predict(Executor&& exec, matrix_view<const double> centres,
                                                   matrix_view<Real> points) const {
    std::vector<std::uint32_t> labels = detail::label_storage(points.rows());
    measure(exec, centres, points, {.nearest = labels.data()});
    return labels;
  }

  /// The Euclidean distance from each point, by row, to each centre.
  template <executor Executor, coordinate Real>
  [[nodiscard]] matrix<double> transform(Executor&& exec, matrix_view<const double> centres,
                                         matrix_view<Real> points) const {
    auto distances = matrix<double>::for_overwrite(points.rows(), centres.rows());
    measure(exec, centres, points, {.to_all = distances.values().data()});
    return distances;
  }

 private:
  template <executor Executor, coordinate Real>
  void measure(Executor& exec, matrix_view<const double> centres, matrix_view<Real> points,
               const detail::point_outputs& outputs) const {
    detail::peers_of(exec).together([&, this] {
      const detail::point_source source{matrix_view<const Real>{points}};
      detail::check_sizes(source, centres.rows());
      detail::check_centres(centres, points.columns());
      detail::backend_for<Executor> place{exec, source, {}, optimizer_};
      const std::unique_ptr<detail::objective_function> all = place.all_points(detail::frame{points.columns()});
      detail::require_same_problem(detail::peers_of(exec), *all, {}, {.centres = centres});
      detail::measure(*all, matrix<double>{centres}, outputs);
    });
  }

  hscm_options options_;
  QuasiNewton optimizer_;
};

}  // namespace hyperlz
