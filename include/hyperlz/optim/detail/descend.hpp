#pragma once

#include <cmath>
#include <cstddef>
#include <hyperlz/core/config.hpp>
#include <hyperlz/optim/batched.hpp>
#include <hyperlz/optim/detail/gain_watch.hpp>
#include <hyperlz/optim/detail/line_search.hpp>

namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

template <loop_ops Loops>
HYPERLZ_HOST_DEVICE double dot(const double* a, const double* b, std::size_t size) {
  return Loops::sum(size, [=](std::size_t i) { return a[i] * b[i]; });
}

inline constexpr std::size_t descent_vectors = 4;

/// The loop that all quasi-Newton methods share. `hessian.apply(v)` multiplies by the estimate of the
/// inverse Hessian, and `hessian.learn(s, y, s·y)` takes a step and its change of gradient.
/// `workspace` holds `descent_vectors * size` numbers.
template <loop_ops Loops, class Function, class Hessian>
HYPERLZ_HOST_DEVICE minimum descend(const Function& f, double* x, std::size_t size, const stop_rule& rule,
                                    Hessian& hessian, double* workspace) {
  double* gradient = workspace;
  double* direction = gradient + size;
  double* old_x = direction + size;
  double* old_gradient = old_x + size;
  minimum result{f(x, gradient), 1, minimizer_stop::converged};
  gain_watch watch{rule.tolerance, result.value};
  for (std::size_t iteration = 0; iteration < rule.max_iterations; ++iteration) {
    Loops::each(size, [=](std::size_t i) {
      old_x[i] = x[i];
      old_gradient[i] = gradient[i];
      direction[i] = -gradient[i];
    });
    hessian.apply(direction);
    const double slope = dot<Loops>(gradient, direction, size);
    if (slope == 0) return result;

    const auto evaluate = [&](double step) {
      Loops::each(size, [=](std::size_t i) { x[i] = old_x[i] + step * direction[i]; });
      ++result.evaluations;
      const double value = f(x, gradient);
      return line_point{step, value, dot<Loops>(gradient, direction, size)};
    };
    const double negligible = greater(rule.tolerance / 16, 1e-16) * fabs(result.value);
    line_point reached{0, result.value, slope};
    if (slope < 0)
      reached = search_line(evaluate, reached, iteration == 0 ? lesser(1.0, 1 / sqrt(-slope)) : 1.0, negligible);
    if (reached.step == 0) {
      Loops::each(size, [=](std::size_t i) { x[i] = old_x[i]; });
      if (!(fabs(slope) <= 16 * negligible)) result.stop = minimizer_stop::stalled;
      return result;
    }
    result.value = reached.value;
    if (watch.has_converged(reached.value)) return result;

    Loops::each(size, [=](std::size_t i) {
      old_x[i] = x[i] - old_x[i];
      old_gradient[i] = gradient[i] - old_gradient[i];
    });
    const double curvature = dot<Loops>(old_x, old_gradient, size);
    if (curvature > 0) hessian.learn(old_x, old_gradient, curvature);
  }
  result.stop = minimizer_stop::iteration_limit;
  return result;
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
