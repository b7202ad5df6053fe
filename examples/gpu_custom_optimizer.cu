// A quasi-Newton policy of your own runs inside the GPU's batched kernel if it leaves its loops to `loop_ops`.

#include <cmath>
#include <hyperlz/cluster/hscm.cuh>
#include <iostream>
#include <span>
#include <vector>

/// Steps down the gradient, and halves its step whenever that does not help.
struct halving_descent {
  static std::size_t workspace_size(std::size_t size) { return 3 * size; }

  __host__ __device__ static hyperlz::minimum minimize_in(hyperlz::loop_ops auto loops, const auto& f, double* x,
                                                          std::size_t size, const hyperlz::stop_rule& rule,
                                                          double* workspace) {
    double* gradient = workspace;
    double* trial = gradient + size;
    double* trial_gradient = trial + size;
    hyperlz::minimum best{f(x, gradient), 1, hyperlz::minimizer_stop::converged};
    for (double step = 1; step > 0.1 && best.evaluations < rule.max_iterations; ++best.evaluations) {
      loops.each(size, [=](std::size_t i) { trial[i] = x[i] - step * gradient[i]; });
      const double value = f(trial, trial_gradient);
      if (value >= best.value * (1 - rule.tolerance)) {
        step /= 2;
        continue;
      }
      best.value = value;
      loops.each(size, [=](std::size_t i) {
        x[i] = trial[i];
        gradient[i] = trial_gradient[i];
      });
    }
    return best;
  }

  hyperlz::minimum minimize(hyperlz::differentiable auto&& f, std::span<double> x,
                            const hyperlz::stop_rule& rule) const {
    return hyperlz::minimize_serially(*this, f, x, rule);
  }
};

static_assert(hyperlz::batched_quasi_newton<halving_descent>);

int main() {
  if (hyperlz::gpu::device_count() == 0) {
    std::cout << "skipped: no GPU\n";
    return 77;
  }
  std::vector<float> spiral;
  for (int point = 0; point < 1500; ++point) {
    const auto turn = static_cast<float>(point);
    spiral.insert(spiral.end(), {std::sqrt(turn) * std::cos(2.4F * turn), std::sqrt(turn) * std::sin(2.4F * turn)});
  }
  const hyperlz::matrix_view points{spiral.data(), spiral.size() / 2, 2};
  hyperlz::gpu::device_set gpus;

  const auto mine = hyperlz::hscm{{.clusters = 20}, halving_descent{}}.fit(gpus, points);
  const auto usual = hyperlz::hscm{{.clusters = 20}}.fit(gpus, points);

  std::cout << "objective " << mine.objective << " after " << mine.work.moves << " moves; lbfgs reaches "
            << usual.objective << '\n';
  return mine.objective < 1.01 * usual.objective ? 0 : 1;
}
