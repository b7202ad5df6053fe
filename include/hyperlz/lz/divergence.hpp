#pragma once

#include <cmath>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/distances.hpp>

// The share of sites at which two nucleotide sequences differ, estimated from the lengths of their phrases. A pair that
// is too far apart or too short to tell is saturated, and its distance is infinite.
namespace hyperlz {
namespace detail {

/// The w at which w e^w = z, for z above 0.
HYPERLZ_HOST_DEVICE inline double lambert_w(double z) {
  double w = log1p(z);
  for (int step = 0; step < 5; ++step) w *= (1 + log(z / w)) / (1 + w);
  return w;
}

/// Of Y from X. A phrase of Y is the longer of a run that both inherited and a match by chance.
HYPERLZ_HOST_DEVICE inline double changed_share(const pair_complexity& c) {
  // Unrelated sequences come out at 0.3 or more.
  constexpr double most = 0.26;
  const double phrases = c.xy - c.x - 1;
  if (phrases <= 0 && c.x == c.y && c.x_length == c.y_length) return 0;
  if (c.x == 0 || c.y == 0) return HUGE_VAL;
  const double sizes = c.x / c.y;
  const double alone = lesser(c.y_length / c.y, log2(c.y_length) / 2 + 0.25);
  const double by_chance = alone + ((1 + sizes) * log1p(sizes) - sizes * log(sizes)) / log(4.0);
  const double expected = alone * c.y / by_chance;
  if (expected - phrases <= 1.5 * sqrt(expected) + 2) return HUGE_VAL;
  if (phrases <= 0) return 0;
  const double run = by_chance - 0.5;
  const double share = -expm1(-lambert_w(run / (alone * c.y / phrases - by_chance)) / run);
  return share <= most ? share : HUGE_VAL;
}

}  // namespace detail

/// The lesser of the two directions, so that a part of a genome is as near as the whole would be.
struct divergence {
  HYPERLZ_HOST_DEVICE double operator()(const pair_complexity& c) const {
    return detail::lesser(detail::changed_share(c), detail::changed_share(c.mirrored()));
  }
};

/// Substitutions a site, for trees: the mean of the two directions, with Jukes and Cantor's correction for sites that
/// changed more than once.
struct jukes_cantor {
  HYPERLZ_HOST_DEVICE double operator()(const pair_complexity& c) const {
    const double mean = (detail::changed_share(c) + detail::changed_share(c.mirrored())) / 2;
    return mean < 0.75 ? 0.75 * log1p(mean / (0.75 - mean)) : HUGE_VAL;
  }
};

}  // namespace hyperlz
