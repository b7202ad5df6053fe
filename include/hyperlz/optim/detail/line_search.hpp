#pragma once

#include <cmath>
#include <concepts>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>

namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

struct line_point {
  double step;
  double value;
  double slope;
};

/// The minimum of the cubic through two points, kept well inside them.
HYPERLZ_HOST_DEVICE inline double interpolate(const line_point& a, const line_point& b) {
  const double width = b.step - a.step;
  const double bend = a.slope + b.slope - 3 * (b.value - a.value) / width;
  const double root = copysign(sqrt(bend * bend - a.slope * b.slope), width);
  const double share = 1 - (b.slope + root - bend) / (b.slope - a.slope + 2 * root);
  // A value that is not finite, or a cubic with no minimum, gives NaN and so a bisection.
  return a.step + width * (fabs(share) < 1e9 ? lesser(greater(share, 0.1), 0.9) : 0.5);
}

/// Finds a step that meets the strong Wolfe conditions (Nocedal and Wright, Algorithms 3.5 and 3.6), or
/// failing that the lowest one tried. The last call of `evaluate` is for the step returned, unless that is 0.
/// It gives up on steps that could gain no more than `negligible`.
template <std::invocable<double> Evaluate>
HYPERLZ_HOST_DEVICE line_point search_line(const Evaluate& evaluate, line_point origin, double step,
                                           double negligible) {
  constexpr double armijo = 1e-4;
  constexpr double wolfe = 0.9;
  line_point low = origin;
  line_point high = origin;
  bool bracketed = false;
  for (int attempt = 0; attempt < 40; ++attempt) {
    const line_point here = evaluate(step);
    if (here.value <= origin.value + armijo * step * origin.slope && here.value < low.value) {
      if (fabs(here.slope) <= -wolfe * origin.slope) return here;
      if (here.slope * (bracketed ? high.step - low.step : 1) >= 0) {
        high = low;
        bracketed = true;
      }
      low = here;
    } else {
      high = here;
      bracketed = true;
    }
    if (bracketed && fabs((high.step - low.step) * origin.slope) <= negligible) break;
    step = bracketed ? interpolate(low, high) : 4 * step;
  }
  return low.step > 0 ? evaluate(low.step) : origin;
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
