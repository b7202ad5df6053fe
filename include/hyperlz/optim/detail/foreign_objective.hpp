#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <hyperlz/optim/quasi_newton.hpp>
#include <limits>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// An objective that is safe to hand to a C library. It holds back exceptions, remembers the lowest point
/// whatever the library does after a failed line search, and does not evaluate twice in a row at one point.
class foreign_objective {
 public:
  template <differentiable Function>
  foreign_objective(Function& f, std::span<double> x)
      : f_{[&f](std::span<const double> at, std::span<double> gradient) { return f(at, gradient); }},
        best_x_{x},
        gradient_(x.size()) {}

  /// `gradient` may be null.
  double operator()(const double* x, double* gradient) noexcept {
    try {
      if (!failure_ && !std::ranges::equal(last_x_, std::span{x, best_x_.size()})) evaluate(x);
    } catch (...) {
      failure_ = std::current_exception();
    }
    // A gradient of 0 makes the library stop.
    if (failure_) std::ranges::fill(gradient_, 0);
    if (gradient != nullptr) std::ranges::copy(gradient_, gradient);
    return value_;
  }

  [[nodiscard]] minimum finish(minimizer_stop stop) const {
    if (failure_) std::rethrow_exception(failure_);
    return {best_.value, best_.evaluations, stop};
  }

 private:
  void evaluate(const double* x) {
    last_x_.assign(x, x + best_x_.size());
    value_ = f_(last_x_, gradient_);
    ++best_.evaluations;
    if (value_ < best_.value) {
      best_.value = value_;
      std::ranges::copy(last_x_, best_x_.begin());
    }
  }

  std::function<double(std::span<const double>, std::span<double>)> f_;
  std::span<double> best_x_;
  minimum best_{std::numeric_limits<double>::infinity()};
  std::vector<double> last_x_;
  std::vector<double> gradient_;
  double value_ = 0;
  std::exception_ptr failure_;
};

}  // namespace hyperlz::detail
