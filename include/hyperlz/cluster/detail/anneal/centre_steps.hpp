#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/centre_state.hpp>

// What happens to the centres between two passes. A team does each step for one centre.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

/// Moves a centre toward its mean, and finds the best way to split its cluster.
struct follow_mean {
  centre_state state;
  pass_plan plan;

  HYPERLZ_NO_SIDE_CHECK
  template <class Loops>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void operator()(Loops /*team*/, std::uint32_t index) const {
    const tally_table& tallies = state.tallies;
    const auto tallied = [&](std::uint32_t column) { return static_cast<float>(tallies.decode(index, column)); };
    const auto stride = static_cast<float>(plan.batch.stride);
    const float low = tallied(0);
    const float high = tallied(1);
    const float far = tallied(far_part);
    const float mass = low + high + far;
    const float owned = tallied(tally_table::owned);
    cluster_state next = state.states[index];
    next.mass = mass;
    next.cost = stride * tallied(tally_table::cost);
    next.gain = 0;
    // A batch may miss all points of a small cluster.
    if (owned > 0 || stride == 1) next.loss = stride * tallied(tally_table::loss) + owned * 1e-30F;
    if (owned > 0) {
      next.mean_cost = tallied(tally_table::cost) / owned;
      // A group that stands alone must not share its points with the next.
      next.mean_gap = lesser(tallied(tally_table::loss) / owned, next.mean_cost);
    }

    float* centre = state.centre(index);
    const auto pull = [&, unit = static_cast<float>(1 / tallies.scale)](std::uint32_t part, std::size_t at)
                          HYPERLZ_INLINE_LAMBDA { return static_cast<float>(tallies.pulls(index, part)[at]) * unit; };
    const auto shift = [&](std::size_t at)
                           HYPERLZ_INLINE_LAMBDA { return (pull(0, at) + pull(1, at) + pull(far_part, at)) / mass; };
    if (plan.tracks_splits) {
      // Taking a part from the rest gains the square of this, times mass / (part × rest).
      const auto apart = [&](std::uint32_t part, float its_mass, std::size_t at)
                             HYPERLZ_INLINE_LAMBDA { return pull(part, at) / its_mass - shift(at); };
      const auto gain_of = [&, this](std::uint32_t part, float its_mass, float rest) HYPERLZ_INLINE_LAMBDA {
        if (its_mass == 0 || rest == 0) return 0.0F;
        return its_mass * (mass / rest) * Loops::sum(state.dimensions, [&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
                 return apart(part, its_mass, at) * apart(part, its_mass, at);
               });
      };
      const float by_axis = gain_of(1, high, low + far);
      const float by_far = gain_of(far_part, far, low + high);
      const bool is_far = by_far > by_axis;
      next.gain = stride * greater(by_far, by_axis);
      if (next.gain > 0) {
        const std::uint32_t part = is_far ? far_part : 1;
        const float taken = is_far ? far : high;
        const float rest = low + (is_far ? high : far);
        const float reach = is_far ? 1 : move_tuning::split_reach;
        for (std::uint32_t side = 0; side < 2; ++side) {
          const float factor = side == 0 ? reach : -reach * taken / rest;
          Loops::fill(state.half(index, side), state.dimensions, [&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
            return centre[at] + shift(at) + factor * apart(part, taken, at);
          });
        }
        // This is one step of 2-means, and the next pass takes another.
        Loops::fill(state.axis(index), state.dimensions,
                    [&](std::size_t at) HYPERLZ_INLINE_LAMBDA { return apart(part, taken, at); });
      }
    }
    if (mass > 0) {
      Loops::fill(centre, state.dimensions,
                  [&, this](std::size_t at) HYPERLZ_INLINE_LAMBDA { return centre[at] + plan.step * shift(at); });
    }
    if (Loops::is_leader()) state.states[index] = next;
  }
};

/// Ranks by counting, which any team can do. There are no more centres than points, so it costs less than a pass.
struct rank_by_loss {
  centre_state state;

  HYPERLZ_NO_SIDE_CHECK
  template <class Loops>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void operator()(Loops /*team*/, std::uint32_t index) const {
    // A cluster that is sure to gain by a split is not idle.
    const auto worth = [this](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      return greater(state.states[at].loss, state.states[at].gain / move_tuning::sure_gain);
    };
    const std::uint32_t rank =
        Loops::sum(state.clusters, [&, own = worth(index)](std::size_t at) HYPERLZ_INLINE_LAMBDA {
          return static_cast<std::uint32_t>(at < index ? worth(at) <= own : worth(at) < own);
        });
    if (!Loops::is_leader()) return;
    state.by_loss[rank] = index;
    state.states[index].idleness = state.clusters - 1 - rank;
  }
};

/// The cluster that gains most by a split takes the centre that is missed least, and so on.
struct split_cluster {
  centre_state state;
  pass_plan plan;

  HYPERLZ_NO_SIDE_CHECK
  template <class Loops>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void operator()(Loops /*team*/, std::uint32_t index) const {
    const float gain = state.states[index].gain;
    const std::uint32_t rank = Loops::sum(state.clusters, [&, this](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      return static_cast<std::uint32_t>(at < index ? state.states[at].gain >= gain : state.states[at].gain > gain);
    });
    const std::uint32_t idle = state.by_loss[rank];
    if (!is_worth(rank, gain) || state.clusters - 1 - state.states[index].idleness < plan.sure_moves) return;
    for (std::uint32_t side = 0; side < 2; ++side) {
      const std::uint32_t moved = side == 0 ? idle : index;
      Loops::fill(state.centre(moved), state.dimensions,
                  [half = state.half(index, side)](std::size_t at) HYPERLZ_INLINE_LAMBDA { return half[at]; });
      if (Loops::is_leader()) {
        state.states[moved].mass = 0;
        state.states[moved].mean_gap = state.states[index].mean_gap;
      }
    }
  }

  HYPERLZ_HOST_DEVICE bool is_worth(std::uint32_t rank, float gain) const {
    return rank < plan.sure_moves && gain > (rank < plan.moves ? move_tuning::least_gain : move_tuning::sure_gain) *
                                                state.states[state.by_loss[rank]].loss;
  }
};

/// Makes a centre ready for a pass. On a sphere it first goes to unit length in the caller's units.
template <class Format>
struct narrow_centre {
  centre_state state;
  framed_points frame;
  typename Format::number* rows = nullptr;
  std::size_t padded = 0;
  bool to_sphere = false;

  HYPERLZ_NO_SIDE_CHECK
  template <class Loops>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void operator()(Loops /*team*/, std::uint32_t index) const {
    float* centre = state.centre(index);
    const auto unshifted = [&, this](std::size_t at) HYPERLZ_INLINE_LAMBDA { return centre[at] + frame.shift[at]; };
    const double square = !to_sphere ? 0 : Loops::sum(state.dimensions, [&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      return unshifted(at) * unshifted(at);
    });
    if (to_sphere) {
      // Where points cancel, any direction is as good as another.
      const double factor = frame.scale / sqrt(square > 0 ? square : static_cast<double>(state.dimensions));
      Loops::fill(centre, state.dimensions, [&, this](std::size_t at) HYPERLZ_INLINE_LAMBDA {
        return static_cast<float>((square > 0 ? unshifted(at) : 1) * factor - frame.shift[at]);
      });
    }
    const narrow_terms terms =
        narrow_row<Loops, Format>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA { return centre[at]; }, state.dimensions,
                                  padded, rows + index * padded);
    if (Loops::is_leader()) state.terms[index] = terms;
  }
};

HYPERLZ_END_EITHER_SIDE

/// `for_each_centre(step)` runs or queues a step.
template <class ForEachCentre>
void step_centres(const centre_state& state, const pass_plan& plan, const ForEachCentre& for_each_centre) {
  for_each_centre(follow_mean{state, plan});
  if (plan.tracks_splits) for_each_centre(rank_by_loss{state});
  if (plan.sure_moves != 0) for_each_centre(split_cluster{state, plan});
}

}  // namespace hyperlz::detail
