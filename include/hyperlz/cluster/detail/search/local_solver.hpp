#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/smoothing.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/optim/detail/descend.hpp>

// From centres to a nearby minimum. One core runs this for a move, and so does one block of a GPU.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

struct descent_plan {
  double tau = 0;  ///< Of the first round of smoothing; each further round takes a quarter
  std::uint32_t rounds = 0;
  std::uint32_t lloyd_steps = 0;  ///< At least 1
  double lloyd_tolerance = 0;     ///< Lloyd's steps end when one gains less than this share
  double hopeless = HUGE_VAL;     ///< The descent is dropped if it is above this after a round
};

HYPERLZ_HOST_DEVICE constexpr std::size_t solver_workspace(std::size_t clusters, std::size_t dimensions) {
  return clusters * (2 * dimensions + 2);
}

/// `evaluate(centres, shape, sums)` is a pass over the points.
template <loop_ops Loops, class Evaluate>
class local_solver {
 public:
  HYPERLZ_HOST_DEVICE local_solver(const Evaluate& evaluate, double* centres, std::uint32_t clusters,
                                   std::uint32_t dimensions, double* workspace)
      : evaluate_{evaluate},
        centres_{centres},
        clusters_{clusters},
        dimensions_{dimensions},
        sums_{workspace},
        variables_{sums_ + std::size_t{clusters} * (dimensions + 1)},
        stretch_{variables_ + size()} {}

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t size() const { return std::size_t{clusters_} * dimensions_; }

  [[nodiscard]] HYPERLZ_HOST_DEVICE double mass_of(std::size_t centre) const {
    return sums_[centre * (dimensions_ + 1) + dimensions_];
  }

  /// `minimize(f, x, size, rule)` is the quasi-Newton method. Returns an upper bound on the objective.
  template <class Minimize>
  HYPERLZ_HOST_DEVICE double descend(const descent_plan& plan, const Minimize& minimize) {
    double tau = plan.tau;
    for (std::uint32_t round = 0; round < plan.rounds; ++round, tau /= 4) {
      const double objective = lloyd(1, 0);
      if (objective <= 0 || (round != 0 && objective > plan.hopeless)) return objective;
      smooth(truncated_smoothing(tau), objective, stop_rule{1e-4, 200}, minimize);
    }
    return lloyd(plan.lloyd_steps, plan.lloyd_tolerance);
  }

  /// The objective, and the masses for `mass_of`.
  HYPERLZ_HOST_DEVICE double weigh() { return evaluate_(centres_, smoothing<double>{}, sums_); }

  /// Moves each centre to the mean of its points, up to `steps` times.
  HYPERLZ_HOST_DEVICE double lloyd(std::uint32_t steps, double tolerance) {
    while (true) {
      const double objective = weigh();
      const auto shift = [&, this](std::size_t i) {
        return mass_of(centre_of(i)) > 0 ? half_gradient(i) / mass_of(centre_of(i)) : 0;
      };
      const double gain = Loops::sum(size(), [&, this](std::size_t i) { return half_gradient(i) * shift(i); });
      Loops::each(size(), [&, this](std::size_t i) { centres_[i] -= shift(i); });
      if (--steps == 0 || gain <= tolerance * objective) return greater(objective - gain, 0.0);
    }
  }

  /// Minimises one smoothed objective. It must follow a pass that found the masses and `objective`, because
  /// the variables are scaled to make the value about 1 and the Hessian about the identity.
  template <class Minimize>
  HYPERLZ_HOST_DEVICE void smooth(const smoothing<double>& shape, double objective, const stop_rule& rule,
                                  const Minimize& minimize) {
    const double mean_mass =
        Loops::sum(clusters_, [&, this](std::size_t centre) { return mass_of(centre); }) / clusters_;
    Loops::each(clusters_, [&, this](std::size_t centre) {
      stretch_[centre] = sqrt(objective / (2 * (mass_of(centre) > 0 ? mass_of(centre) : mean_mass)));
    });
    Loops::each(size(), [&, this](std::size_t i) { variables_[i] = centres_[i] / stretch_[centre_of(i)]; });
    const auto place_centres = [&, this](const double* x) {
      Loops::each(size(), [&, this](std::size_t i) { centres_[i] = x[i] * stretch_[centre_of(i)]; });
    };
    const auto f = [&, this, unit = 1 / objective](const double* x, double* gradient) {
      place_centres(x);
      const double value = evaluate_(centres_, shape, sums_);
      Loops::each(size(),
                  [&, this](std::size_t i) { gradient[i] = 2 * unit * half_gradient(i) * stretch_[centre_of(i)]; });
      return value * unit;
    };
    minimize(f, variables_, size(), rule);
    place_centres(variables_);
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t centre_of(std::size_t i) const {
    return static_cast<std::uint32_t>(i) / dimensions_;
  }
  [[nodiscard]] HYPERLZ_HOST_DEVICE double half_gradient(std::size_t i) const { return sums_[i + centre_of(i)]; }

  Evaluate evaluate_;
  double* centres_;
  std::uint32_t clusters_;
  std::uint32_t dimensions_;
  double* sums_;
  double* variables_;
  double* stretch_;
};

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
