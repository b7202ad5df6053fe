#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/optim/quasi_newton.hpp>
#include <span>

namespace hyperlz::detail {

/// Any `quasi_newton` policy behind one type.
class any_optimizer {
  using objective = std::function<double(std::span<const double>, std::span<double>)>;

 public:
  template <quasi_newton Optimizer>
  explicit any_optimizer(const Optimizer& optimizer)
      : minimize_{[optimizer](const objective& f, std::span<double> x, const stop_rule& rule) {
          optimizer.minimize(f, x, rule);
        }} {}

  template <class Function>
  void operator()(const Function& f, double* x, std::size_t size, const stop_rule& rule) const {
    minimize_([&f](std::span<const double> at, std::span<double> gradient) { return f(at.data(), gradient.data()); },
              {x, size}, rule);
  }

 private:
  std::function<void(const objective&, std::span<double>, const stop_rule&)> minimize_;
};

}  // namespace hyperlz::detail
