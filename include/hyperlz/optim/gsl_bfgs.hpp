#pragma once

#include <gsl/gsl_multimin.h>

#include <hyperlz/core/error.hpp>
#include <hyperlz/optim/detail/foreign_objective.hpp>
#include <hyperlz/optim/detail/gain_watch.hpp>
#include <hyperlz/optim/quasi_newton.hpp>
#include <memory>
#include <span>

namespace hyperlz {

/// The GNU Scientific Library's `vector_bfgs2` as a policy. Link `hyperlz::gsl`. GSL is under the GPL.
/// Its error handler, which is global and aborts by default, is left as the program set it.
struct gsl_bfgs {
  double first_step = 0.1;
  double line_tolerance = 0.1;

  template <differentiable Function>
  minimum minimize(Function&& f, std::span<double> x, const stop_rule& rule = {}) const {
    if (x.empty()) throw input_error{"gsl_bfgs needs at least one variable"};
    using objective_type = detail::foreign_objective;
    objective_type objective{f, x};
    ::gsl_multimin_function_fdf function{
        [](const ::gsl_vector* at, void* context) {
          return (*static_cast<objective_type*>(context))(at->data, nullptr);
        },
        [](const ::gsl_vector* at, void* context, ::gsl_vector* gradient) {
          (*static_cast<objective_type*>(context))(at->data, gradient->data);
        },
        [](const ::gsl_vector* at, void* context, double* value, ::gsl_vector* gradient) {
          *value = (*static_cast<objective_type*>(context))(at->data, gradient->data);
        },
        x.size(), &objective};
    const std::unique_ptr<::gsl_multimin_fdfminimizer, void (*)(::gsl_multimin_fdfminimizer*)> state{
        ::gsl_multimin_fdfminimizer_alloc(::gsl_multimin_fdfminimizer_vector_bfgs2, x.size()),
        ::gsl_multimin_fdfminimizer_free};
    const ::gsl_vector_view start = ::gsl_vector_view_array(x.data(), x.size());
    ::gsl_multimin_fdfminimizer_set(state.get(), &function, &start.vector, first_step, line_tolerance);

    detail::gain_watch watch{rule.tolerance, state->f};
    for (std::size_t iteration = 0; iteration < rule.max_iterations; ++iteration) {
      if (::gsl_vector_isnull(state->gradient) != 0) return objective.finish(minimizer_stop::converged);
      if (::gsl_multimin_fdfminimizer_iterate(state.get()) != GSL_SUCCESS)
        return objective.finish(minimizer_stop::stalled);
      if (watch.has_converged(state->f)) return objective.finish(minimizer_stop::converged);
    }
    return objective.finish(minimizer_stop::iteration_limit);
  }
};

}  // namespace hyperlz
