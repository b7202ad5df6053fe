#pragma once

#include <cmath>
#include <hyperlz/core/config.hpp>

namespace hyperlz::detail {

/// Applies `stop_rule::tolerance`.
struct gain_watch {
  double tolerance = 0;
  double value = 0;
  int small_gains = 0;

  HYPERLZ_HOST_DEVICE bool has_converged(double new_value) {
    small_gains = value - new_value <= tolerance * fabs(new_value) ? small_gains + 1 : 0;
    value = new_value;
    return small_gains >= 2;
  }
};

}  // namespace hyperlz::detail
