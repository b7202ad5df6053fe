#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>

// A point's distance to its nearest centre is replaced by the root z of Σ φ(z − θ) = ε, summed over centres,
// with θ = √(distance² + γ²) and φ(y) = (y + √(y² + τ²)) / 2. The objective is Σ (z − offset)².
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

template <std::floating_point Real>
struct smoothing {
  Real tau;
  Real epsilon;
  Real gamma;
  Real floor;  ///< φ is cut off smoothly here, by taking away its tangent
  Real tangent_at_0;
  Real tangent_slope;
  Real lone_root;  ///< z − θ for a point that feels one centre only, and an upper bound for any other
  Real offset;
  Real tolerance;  ///< Newton's method stops after a step of less than this

  /// How much farther than the nearest a centre can be and still count.
  [[nodiscard]] HYPERLZ_HOST_DEVICE Real reach() const { return lone_root - floor; }

  /// The same for lengths that are `factor` times as large.
  template <std::floating_point Other>
  [[nodiscard]] HYPERLZ_HOST_DEVICE smoothing<Other> scaled(double factor) const {
    const auto length = [factor](Real value) { return static_cast<Other>(value * factor); };
    return {length(tau),       length(epsilon),      length(gamma),
            length(floor),     length(tangent_at_0), static_cast<Other>(tangent_slope),
            length(lone_root), length(offset),       length(tolerance)};
  }
};

/// The published form: every centre counts for every point.
inline smoothing<double> published_smoothing(double tau, double epsilon, double gamma) {
  return {tau, epsilon, gamma, -HUGE_VAL, 0, 0, epsilon - tau * tau / (4 * epsilon), 0, 1e-6 * tau};
}

/// ε = τ and γ = τ/100, with φ cut off at −2τ. A point that feels one centre adds exactly distance² + γ².
HYPERLZ_HOST_DEVICE inline smoothing<double> truncated_smoothing(double tau) {
  constexpr double floor = -2;
  const double radius = sqrt(floor * floor + 1);
  const double slope = (1 + floor / radius) / 2;
  const double at_0 = (floor + radius) / 2 - slope * floor;
  // φ(y) = level + slope·y is a quadratic in y.
  const double level = 1 + at_0;
  const double a = slope * (1 - slope);
  const double b = level * (1 - 2 * slope);
  const double root = (sqrt(b * b + 4 * a * (level * level - 0.25)) - b) / (2 * a);
  return smoothing<double>{1, 1, 0.01, floor, at_0, slope, root, root, 0.02}.scaled<double>(tau);
}

template <class Packet>
struct smooth_root {
  Packet above_nearest;  ///< z − θ of the nearest centre
  Packet total_slope;    ///< Σ φ′; a centre's share of the point is its slope over this
};

/// Newton's method from above, which needs no bracket because the sum is convex and rising.
/// `thetas` holds `count` rows of `Ops::width`, and each centre's φ′ goes to the same place in `slopes`.
HYPERLZ_NO_SIDE_CHECK
template <class Ops, class Packet = typename Ops::packet, class Real = typename Ops::real>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE smooth_root<Packet> solve_root(const smoothing<Real>& shape, const Packet& nearest,
                                                                  const Real* thetas, std::uint32_t count,
                                                                  Real* slopes) {
  smooth_root<Packet> root{shape.lone_root, Real{0}};
  for (int iteration = 0; iteration < 200; ++iteration) {
    Packet excess = -shape.epsilon;
    root.total_slope = Real{0};
    for (std::uint32_t centre = 0; centre < count; ++centre) {
      const Packet y =
          greater(root.above_nearest - (Ops::load(thetas + centre * Ops::width) - nearest), Packet{shape.floor});
      const Packet radius = Ops::root(y * y + shape.tau * shape.tau);
      const Packet phi = (y + radius) * Real{0.5};
      const Packet slope = Ops::ratio(phi, radius) - shape.tangent_slope;
      excess = excess + (phi - (y * shape.tangent_slope + shape.tangent_at_0));
      root.total_slope = root.total_slope + slope;
      Ops::store(slope, slopes + centre * Ops::width);
    }
    const Packet step = Ops::ratio(excess, root.total_slope);
    root.above_nearest = root.above_nearest - step;
    if (Ops::where_less(Packet{shape.tolerance}, step) == 0) break;
  }
  return {root.above_nearest, root.total_slope};  // a whole copy would make nvcc warn
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
