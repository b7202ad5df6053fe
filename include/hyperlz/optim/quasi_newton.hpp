#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace hyperlz {

/// `f(x, gradient)` returns the value at `x` and writes the gradient there.
template <class T>
concept differentiable = requires(T& f, std::span<const double> x, std::span<double> gradient) {
  { f(x, gradient) } -> std::convertible_to<double>;
};

struct stop_rule {
  double tolerance = 1e-12;  ///< Stop after two steps in a row that each gain less than this share of the value
  std::size_t max_iterations = 1000;
};

enum class minimizer_stop : std::uint8_t {
  converged,
  iteration_limit,
  stalled,  ///< The line search found no lower point
};

struct minimum {
  double value = 0;
  std::size_t evaluations = 0;
  minimizer_stop stop = minimizer_stop::converged;
};

/// `minimize(f, x, rule)` moves `x` to the lowest point that it finds, and gives the value there.
/// It may be called from several threads at once, and lets exceptions from `f` through.
template <class T>
concept quasi_newton =
    std::copy_constructible<T> && requires(const T& optimizer, double (&f)(std::span<const double>, std::span<double>),
                                           std::span<double> x, const stop_rule& rule) {
      { optimizer.minimize(f, x, rule) } -> std::same_as<minimum>;
    };

}  // namespace hyperlz
