#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/centre_state.hpp>
#include <hyperlz/cluster/detail/anneal/shortlist.hpp>

// From a point's shortlist to its shares in the clusters.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE
// NOLINTBEGIN(*-avoid-c-arrays): kernels cannot use std::array

struct membership {
  std::uint32_t centres[shortlist::length];  ///< The first is the nearest, and owns the point
  float masses[shortlist::length];           ///< They add up to its weight
  float weight;
  float cost;  ///< Its squared distance, or in a pass that only tallies, its smoothed one
  float loss;  ///< What it would cost more without its owner

  /// Whether it adds to the tally of the centre at this place.
  [[nodiscard]] HYPERLZ_HOST_DEVICE bool counts_at(std::size_t place) const {
    return (place == 0 ? weight : masses[place]) > 0;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE point_sums sums_at(std::size_t place) const {
    const float owned = weight * static_cast<float>(place == 0);
    return {masses[place], owned, owned * cost, owned * loss};
  }
};

/// Turns the bounds into estimates. Returns false if their errors are too near to the distances themselves, as in tight
/// groups far from the origin.
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE bool estimate_distances(shortlist& list, const narrow_terms& own,
                                                           const centre_state& state) {
  const float last = list.bounds[shortlist::length - 1];
  unrolled<shortlist::length>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
    // A bound of 0 most likely means that the point is its centre.
    if (list.bounds[at] > 0) list.bounds[at] += own.slack + state.terms[list.centres[at]].slack;
  });
  // Errors mostly cancel, and leave about 1/√dimensions of their bound.
  return last * sqrtf(static_cast<float>(state.dimensions)) > 64 * own.slack;
}

/// A shortlist from all distances in single precision.
HYPERLZ_NO_SIDE_CHECK
template <class Loops, class Row>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE shortlist measure_all(const Row& row, const centre_state& state) {
  shortlist list;
  for (std::uint32_t centre = 0; centre < state.clusters; ++centre) {
    const float square =
        Loops::sum(state.dimensions, [&, own = state.centre(centre)](std::size_t at)
                                         HYPERLZ_INLINE_LAMBDA { return (row(at) - own[at]) * (row(at) - own[at]); });
    if (square / 2 < list.bounds[shortlist::length - 1]) list.offer(square / 2, centre);
  }
  return list;
}

/// Hartigan's cost, over the squared distance: the centre is taken without the point, which then has to join it.
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE float joining_factor(float mass, float own, float weight) {
  const float others = greater(mass - own, 0.05F * weight);
  return mass > 0 ? (mass / others) * (mass / (others + weight)) : 1;
}

/// Shares fall linearly with the cost, to 0 at τ above the level that makes them add up to 1. `before` is the point's
/// last membership, if the plan recalls it.
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE membership share_point(const shortlist& list, float weight, const membership* before,
                                                          const centre_state& state, const pass_plan& plan) {
  constexpr std::size_t length = shortlist::length;
  const cluster_state& owner = state.states[list.centres[0]];
  membership next{{}, {}, weight, 2 * list.bounds[0], 0};
  float costs[length];
  float heir = list.bounds[0];
  bool has_heir = false;
  unrolled<length>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
    const cluster_state& other = state.states[next.centres[at] = list.centres[at]];
    const bool is_used = list.bounds[at] < shortlist::unused;
    costs[at] = 2 * list.bounds[at];
    if (plan.recalls && is_used) {
      float own = 0;
      unrolled<length>([&](std::size_t old) HYPERLZ_INLINE_LAMBDA {
        own += before->centres[old] == list.centres[at] ? before->masses[old] : 0;
      });
      costs[at] *= joining_factor(other.mass, own, weight);
    }
    // Two centres in one group are both idle, but only one of them may leave.
    if (at != 0 && is_used && !has_heir) {
      heir = list.bounds[at];
      has_heir = other.idleness <= greater(owner.idleness, state.clusters - state.clusters / 8);
    }
  });
  next.loss = 2 * greater(heir - list.bounds[0], 0.0F);

  float least = costs[0];
  unrolled<length>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA { least = lesser(least, costs[at]); });
  const float tau = greater(plan.smoothing * owner.mean_gap, 1e-30F);
  unrolled<length>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA { costs[at] = lesser((costs[at] - least) / tau, 1.0F); });
  // For any set of centres, 1 plus their costs, over their number, is at or above the level.
  float level = 1;
  unrolled<length>([&](std::size_t last) HYPERLZ_INLINE_LAMBDA {
    float total = 1;
    float count = 0;
    unrolled<length>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      const auto is_in = static_cast<float>(costs[at] <= costs[last]);
      total += is_in * costs[at];
      count += is_in;
    });
    level = lesser(level, total / count);
  });
  float smoothed = least - tau / 2;
  unrolled<length>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
    const float share = greater(level - costs[at] - 1e-6F, 0.0F);
    next.masses[at] = weight * share;
    smoothed += tau * share * (costs[at] + share / 2);
  });
  if (plan.step == 0) next.cost = smoothed;
  return next;
}

/// The side of a cluster's axis that a point lies on.
HYPERLZ_NO_SIDE_CHECK
template <class Loops, class Row>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t side_of(const Row& row, const centre_state& state,
                                                         std::uint32_t index) {
  const float* centre = state.centre(index);
  const float* axis = state.axis(index);
  return Loops::sum(state.dimensions,
                    [&](std::size_t at) HYPERLZ_INLINE_LAMBDA { return (row(at) - centre[at]) * axis[at]; }) > 0
             ? 1
             : 0;
}

HYPERLZ_HOST_DEVICE HYPERLZ_INLINE bool lies_far_out(const membership& point, const cluster_state& cluster) {
  return point.cost > move_tuning::far_cost * cluster.mean_cost;
}

// NOLINTEND(*-avoid-c-arrays)
HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
