#pragma once

#include <lbfgs.h>

#include <algorithm>
#include <climits>
#include <hyperlz/core/error.hpp>
#include <hyperlz/optim/detail/foreign_objective.hpp>
#include <hyperlz/optim/detail/gain_watch.hpp>
#include <hyperlz/optim/quasi_newton.hpp>
#include <memory>
#include <new>
#include <span>

namespace hyperlz {

/// libLBFGS as a policy. Link `hyperlz::liblbfgs`.
struct liblbfgs {
  int history = 4;

  template <differentiable Function>
  minimum minimize(Function&& f, std::span<double> x, const stop_rule& rule = {}) const {
    if (history < 1 || x.empty() || x.size() > INT_MAX)
      throw input_error{"liblbfgs needs a history and 1 to 2^31 - 1 variables"};
    struct run {
      detail::foreign_objective objective;
      detail::gain_watch watch;
    } state{{f, x}, {rule.tolerance, 0}};
    const std::unique_ptr<double, void (*)(double*)> point{::lbfgs_malloc(static_cast<int>(x.size())), ::lbfgs_free};
    if (!point) throw std::bad_alloc{};
    std::ranges::copy(x, point.get());
    state.watch.value = state.objective(point.get(), nullptr);

    ::lbfgs_parameter_t parameters;
    ::lbfgs_parameter_init(&parameters);
    parameters.m = history;
    parameters.epsilon = 0;
    parameters.max_iterations = static_cast<int>(std::clamp<std::size_t>(rule.max_iterations, 1, INT_MAX));
    const auto evaluate = [](void* context, const double* at, double* gradient, int /*size*/, double /*step*/) {
      return static_cast<run*>(context)->objective(at, gradient);
    };
    const auto watch = [](void* context, const double*, const double*, double value, double, double, double, int, int,
                          int) { return static_cast<run*>(context)->watch.has_converged(value) ? int{LBFGS_STOP} : 0; };
    const int status = ::lbfgs(static_cast<int>(x.size()), point.get(), nullptr, evaluate, watch, &state, &parameters);
    if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc{};
    if (status == LBFGSERR_MAXIMUMITERATION) return state.objective.finish(minimizer_stop::iteration_limit);
    return state.objective.finish(status >= 0 ? minimizer_stop::converged : minimizer_stop::stalled);
  }
};

}  // namespace hyperlz
