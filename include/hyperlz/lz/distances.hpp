#pragma once

#include <cfloat>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>

namespace hyperlz {

/// A number of LZ76 phrases.
using count_t = std::uint32_t;

/// c(X), c(Y), c(XY), c(YX) and the two lengths, for row X and column Y. They are whole numbers, held as doubles so
/// that formulas can subtract and divide them as written.
struct pair_complexity {
  double x = 0;
  double y = 0;
  double xy = 0;
  double yx = 0;  ///< 0 for a distance that declares `needs_yx = false`
  double x_length = 0;
  double y_length = 0;

  /// The same pair in the other order.
  [[nodiscard]] HYPERLZ_HOST_DEVICE constexpr pair_complexity mirrored() const {
    return {y, x, yx, xy, y_length, x_length};
  }
};

/// Turns a pair's counts into a number. It runs on several threads at once, where the result goes. So a result
/// in device memory needs a `__device__` call operator, and a distance that can be copied to the device as bytes.
template <class T>
concept distance = std::copy_constructible<T> && requires(const T& measure, const pair_complexity& counts) {
  { measure(counts) } -> std::convertible_to<double>;
};

/// True unless the distance declares `static constexpr bool needs_yx = false`.
template <class Distance>
inline constexpr bool needs_yx = !requires { requires !Distance::needs_yx; };

namespace detail {

/// A denominator is at least 1, or 0 like its numerator. The addend changes only the latter, and unlike a test it
/// lets a loop divide several at once.
HYPERLZ_HOST_DEVICE constexpr double ratio(double numerator, double denominator) {
  return numerator / (denominator + DBL_MIN);
}

}  // namespace detail

/// c(XY) itself.
struct joint_complexity {
  static constexpr bool needs_yx = false;
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const { return c.xy; }
};

/// (c(XY) − min(c(X), c(Y))) / max(c(X), c(Y)). Asymmetric, and d(X, X) is often above 0.
struct lzd {
  static constexpr bool needs_yx = false;
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return detail::ratio(c.xy - detail::lesser(c.x, c.y), detail::greater(c.x, c.y));
  }
};

/// The mean of `lzd` in both directions.
struct lzd_symmetric {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return lzd{}({.x = c.x, .y = c.y, .xy = (c.xy + c.yx) / 2});
  }
};

/// Otu and Sayood's d: the larger of c(XY) − c(X) and c(YX) − c(Y).
struct otu_d {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return detail::greater(c.xy - c.x, c.yx - c.y);
  }
};

/// d / max(c(X), c(Y)).
struct otu_d_star {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return detail::ratio(otu_d{}(c), detail::greater(c.x, c.y));
  }
};

/// Otu and Sayood's d1: the sum of c(XY) − c(X) and c(YX) − c(Y).
struct otu_d1 {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return (c.xy - c.x) + (c.yx - c.y);
  }
};

/// d1 / c(XY). Asymmetric.
struct otu_d1_star {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return detail::ratio(otu_d1{}(c), c.xy);
  }
};

/// d1 over the mean of c(XY) and c(YX).
struct otu_d1_star2 {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return detail::ratio(2 * otu_d1{}(c), c.xy + c.yx);
  }
};

/// 1 − shared phrases / √(c(X) c(Y)), clamped at 0. Less biased by length than `lzd`.
struct cosine {
  HYPERLZ_HOST_DEVICE double operator()(const pair_complexity& c) const {
    if (c.x == 0 && c.y == 0) return 0;
    const double shared = c.x + c.y - (c.xy + c.yx) / 2;
    return detail::greater(0.0, 1 - detail::ratio(shared, sqrt(c.x * c.y)));
  }
};

/// (c(YX) − c(Y)) / c(X): the share of X's phrases that Y does not explain. It is near 0 for a fragment X of a whole Y.
struct containment {
  HYPERLZ_HOST_DEVICE constexpr double operator()(const pair_complexity& c) const {
    return c.x == 0 ? 0 : (c.yx - c.y) / c.x;
  }
};

}  // namespace hyperlz
