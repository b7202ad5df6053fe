#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/optim/detail/descend.hpp>
#include <hyperlz/optim/quasi_newton.hpp>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace hyperlz {
namespace detail {

/// A dense estimate of the inverse Hessian. It is the identity until it has learned something.
class dense_hessian {
 public:
  explicit dense_hessian(std::size_t size) : product_(size) {}

  void learn(const double* step, const double* change, double curvature) {
    const std::size_t size = product_.size();
    if (inverse_.rows() == 0) {
      inverse_ = matrix<double>{size, size};
      const double scale = curvature / dot<serial_loops>(change, change, size);
      for (std::size_t i = 0; i < size; ++i) inverse_(i, i) = scale;
    }
    multiply(change);
    const double stretch = 1 + dot<serial_loops>(change, product_.data(), size) / curvature;
    for (std::size_t i = 0; i < size; ++i) {
      const double with_step = (stretch * step[i] - product_[i]) / curvature;
      const double with_product = step[i] / curvature;
      for (std::size_t j = 0; j < size; ++j) inverse_(i, j) += with_step * step[j] - with_product * product_[j];
    }
  }

  void apply(double* vector) {
    if (inverse_.rows() == 0) return;
    multiply(vector);
    std::ranges::copy(product_, vector);
  }

 private:
  void multiply(const double* vector) {
    for (std::size_t i = 0; i < product_.size(); ++i)
      product_[i] = dot<serial_loops>(&inverse_(i, 0), vector, product_.size());
  }

  matrix<double> inverse_;
  std::vector<double> product_;
};

}  // namespace detail

/// BFGS with a strong Wolfe line search. Time and memory a step are O(size²).
struct bfgs {
  static constexpr std::size_t max_size = 16384;

  template <differentiable Function>
  minimum minimize(Function&& f, std::span<double> x, const stop_rule& rule = {}) const {
    if (x.size() > max_size) {
      throw limit_error{"bfgs takes up to " + std::to_string(max_size) + " variables, not " + std::to_string(x.size()) +
                        "; use lbfgs"};
    }
    std::vector<double> workspace(detail::descent_vectors * x.size());
    detail::dense_hessian hessian{x.size()};
    return detail::descend<serial_loops>(detail::over_pointers<std::remove_reference_t<Function>>{&f, x.size()},
                                         x.data(), x.size(), rule, hessian, workspace.data());
  }
};

}  // namespace hyperlz
