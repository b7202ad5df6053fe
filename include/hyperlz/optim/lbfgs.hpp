#pragma once

#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/optim/batched.hpp>
#include <hyperlz/optim/detail/descend.hpp>
#include <span>
#include <string>

namespace hyperlz {
HYPERLZ_BEGIN_EITHER_SIDE
namespace detail {

inline constexpr std::size_t max_history = 32;

/// The last few steps and changes of gradient, in a ring, applied by Nocedal's two-loop recursion.
template <loop_ops Loops>
class recent_hessian {
 public:
  /// `memory` holds `2 * history * size` numbers.
  HYPERLZ_HOST_DEVICE recent_hessian(std::size_t history, std::size_t size, double* memory)
      : history_{history}, size_{size}, memory_{memory} {}

  HYPERLZ_HOST_DEVICE void learn(const double* step, const double* change, double curvature) {
    const std::size_t slot = learned_++ % history_;
    double* kept = step_in(slot);
    Loops::each(size_, [=, size = size_](std::size_t i) {
      kept[i] = step[i];
      kept[size + i] = change[i];
    });
    curvatures_[slot] = curvature;
    scale_ = curvature / dot<Loops>(change, change, size_);
  }

  HYPERLZ_HOST_DEVICE void apply(double* vector) {
    const std::size_t oldest = learned_ - lesser(learned_, history_);
    const auto add = [&, this](double factor, const double* other) {
      Loops::each(size_, [=](std::size_t i) { vector[i] += factor * other[i]; });
    };
    for (std::size_t age = learned_; age-- > oldest;) {
      const std::size_t slot = age % history_;
      shares_[slot] = dot<Loops>(step_in(slot), vector, size_) / curvatures_[slot];
      add(-shares_[slot], step_in(slot) + size_);
    }
    Loops::each(size_, [vector, scale = scale_](std::size_t i) { vector[i] *= scale; });
    for (std::size_t age = oldest; age < learned_; ++age) {
      const std::size_t slot = age % history_;
      add(shares_[slot] - dot<Loops>(step_in(slot) + size_, vector, size_) / curvatures_[slot], step_in(slot));
    }
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE double* step_in(std::size_t slot) const { return memory_ + 2 * slot * size_; }

  std::size_t history_;
  std::size_t size_;
  double* memory_;
  std::size_t learned_ = 0;
  double scale_ = 1;
  double curvatures_[max_history]{};  // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
  double shares_[max_history]{};      // NOLINT(*-avoid-c-arrays)
};

}  // namespace detail

/// Limited-memory BFGS with a strong Wolfe line search. Time and memory a step are O(history × size).
struct lbfgs {
  std::size_t history = 4;  ///< From 1 to 32

  template <differentiable Function>
  minimum minimize(Function&& f, std::span<double> x, const stop_rule& rule = {}) const {
    return minimize_serially(*this, f, x, rule);
  }

  [[nodiscard]] std::size_t workspace_size(std::size_t size) const {
    if (history == 0 || history > detail::max_history)
      throw input_error{"the history of lbfgs must be from 1 to " + std::to_string(detail::max_history)};
    return (detail::descent_vectors + 2 * history) * size;
  }

  template <loop_ops Loops, class Function>
  HYPERLZ_HOST_DEVICE minimum minimize_in(Loops /*loops*/, const Function& f, double* x, std::size_t size,
                                          const stop_rule& rule, double* workspace) const {
    detail::recent_hessian<Loops> hessian{history, size, workspace + detail::descent_vectors * size};
    return detail::descend<Loops>(f, x, size, rule, hessian, workspace);
  }
};

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz
