// A quasi-Newton policy of your own is one function. It works with every executor, GPUs included.

#include <hyperlz/cluster/hscm.hpp>
#include <iostream>
#include <span>
#include <vector>

/// Steps down the gradient, halving a step until it helps.
struct gradient_descent {
  static hyperlz::minimum minimize(hyperlz::differentiable auto&& f, std::span<double> x,
                                   const hyperlz::stop_rule& rule) {
    std::vector<double> gradient(x.size());
    std::vector<double> trial(x.size());
    std::vector<double> trial_gradient(x.size());
    hyperlz::minimum best{f(x, gradient), 1, hyperlz::minimizer_stop::converged};
    for (double step = 1; step > 1e-3 && best.evaluations < rule.max_iterations; ++best.evaluations) {
      for (std::size_t i = 0; i < x.size(); ++i) trial[i] = x[i] - step * gradient[i];
      const double value = f(trial, trial_gradient);
      if (value >= best.value * (1 - rule.tolerance)) {
        step /= 2;
        continue;
      }
      best.value = value;
      std::ranges::copy(trial, x.begin());
      gradient = trial_gradient;
    }
    return best;
  }
};

int main() {
  const std::vector<double> values{0, 1, 10, 11, 20};

  const auto fit = hyperlz::hscm<gradient_descent>{{.clusters = 3}}.fit(hyperlz::serial{},
                                                                        hyperlz::matrix_view{values.data(), 5, 1});

  std::cout << "objective " << fit.objective << '\n';
  return fit.objective == 1 ? 0 : 1;
}
