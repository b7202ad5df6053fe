#pragma once

#include <concepts>
#include <cstddef>
#include <hyperlz/core/config.hpp>
#include <hyperlz/optim/quasi_newton.hpp>
#include <span>
#include <type_traits>
#include <vector>

// How a quasi-Newton policy gets into the kernel that descends from many starts at once, one block of threads for each.
namespace hyperlz {
HYPERLZ_BEGIN_EITHER_SIDE

/// Who does the loops over vectors: one thread, or a block whose threads all follow the same branches.
/// `each(count, body)` calls `body(i)` once for each i, and is the only way to write a vector. `sum(count, term)` gives
/// every thread the same total.
template <class T>
concept loop_ops = requires(std::size_t count, double (*term)(std::size_t)) {
  T::each(count, term);
  { T::sum(count, term) } -> std::same_as<double>;
};

struct serial_loops {
  template <class Body>
  HYPERLZ_HOST_DEVICE static void each(std::size_t count, const Body& body) {
    for (std::size_t index = 0; index < count; ++index) body(index);
  }

  template <class Term>
  HYPERLZ_HOST_DEVICE static double sum(std::size_t count, const Term& term) {
    double even = count % 2 != 0 ? term(count - 1) : 0;
    double odd = 0;
    for (std::size_t index = 0; index + 1 < count; index += 2) {
      even += term(index);
      odd += term(index + 1);
    }
    return even + odd;
  }
};

/// A policy that can also run inside a kernel, to which it is copied as bytes.
///
/// - `workspace_size(size)` is how many doubles it needs for `size` variables. The host asks.
/// - `minimize_in(loops, f, x, size, rule, workspace)` is `minimize` as a `__host__ __device__` template over
///   `loop_ops`, with `f(const double* x, double* gradient)`. All threads of a block call it, and `f`, together.
template <class T>
concept batched_quasi_newton = quasi_newton<T> && std::is_trivially_copyable_v<T> &&
                               requires(const T& optimizer, double (&f)(const double*, double*), double* x,
                                        std::size_t size, const stop_rule& rule) {
                                 { optimizer.workspace_size(size) } -> std::convertible_to<std::size_t>;
                                 {
                                   optimizer.minimize_in(serial_loops{}, f, x, size, rule, x)
                                 } -> std::same_as<minimum>;
                               };

namespace detail {

/// A `differentiable` as a function of two pointers.
template <class Function>
struct over_pointers {
  Function* f;
  std::size_t size;

  HYPERLZ_NO_SIDE_CHECK
  HYPERLZ_HOST_DEVICE double operator()(const double* x, double* gradient) const {
    return (*f)(std::span<const double>{x, size}, std::span<double>{gradient, size});
  }
};

}  // namespace detail

/// A batched policy's `minimize`, by way of its `minimize_in`.
template <class Optimizer, differentiable Function>
minimum minimize_serially(const Optimizer& optimizer, Function& f, std::span<double> x, const stop_rule& rule) {
  std::vector<double> workspace(optimizer.workspace_size(x.size()));
  return optimizer.minimize_in(serial_loops{}, detail::over_pointers<Function>{&f, x.size()}, x.data(), x.size(), rule,
                               workspace.data());
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz
