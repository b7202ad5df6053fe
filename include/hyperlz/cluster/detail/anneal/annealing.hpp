#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <hyperlz/cluster/detail/anneal/anneal_tuning.hpp>
#include <hyperlz/cluster/detail/anneal/framed_annealer.hpp>
#include <hyperlz/cluster/detail/search/fit_monitor.hpp>
#include <hyperlz/cluster/detail/search/local_solver.hpp>
#include <hyperlz/optim/detail/any_optimizer.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Lowers τ to 0 over a number of passes, and in most of them moves many centres at once.
class annealing {
 public:
  /// `to_callers_units` is for objectives.
  annealing(const framed_annealer& points, const anneal_setup& setup, const any_optimizer& optimizer,
            fit_monitor& monitor, double to_callers_units)
      : points_{&points},
        passes_{points.passes.get()},
        setup_{setup},
        optimizer_{&optimizer},
        monitor_{&monitor},
        to_callers_units_{to_callers_units} {}

  /// Goes from the centres that were placed last through `count` passes, which are the progress from `first` to `last`.
  matrix<double> run(std::size_t count, double first, double last) {
    const bool is_watched = monitor_->has_listener() || monitor_->until.limit.has_value();
    std::vector<float> best;
    double lowest = HUGE_VAL;
    std::vector<pass_plan> plans;
    for (std::size_t pass = 0; pass < count; ++pass) {
      plans.push_back(anneal_tuning::plan(setup_, pass, count));
      if (!is_watched && setup_.overshoots && plans.size() < 64 && pass + 1 < count) continue;
      if (!setup_.overshoots && pass != 0 && plans.back().smoothing > 0) minimize(plans.back());
      // A pass finds the objective of the centres that it starts from.
      std::vector<float> before = is_watched ? passes_->centres() : std::vector<float>{};
      run_passes(plans);
      plans.clear();
      if (!is_watched) continue;
      const double objective = total(&cluster_state::cost);
      if (objective < lowest) best = std::move(before);
      lowest = std::min(lowest, objective);
      const double done = static_cast<double>(pass + 1) / static_cast<double>(count);
      if (!monitor_->report(objective * to_callers_units_, std::lerp(first, last, done)) && pass != 0 &&
          pass + 1 < count)
        return points_->in_callers_units(best);
      if (monitor_->interrupted()) break;
    }
    return points_->in_callers_units(passes_->centres());
  }

 private:
  void run_passes(std::span<const pass_plan> plans) {
    passes_->run(plans);
    monitor_->work.passes += plans.size();
  }

  [[nodiscard]] double total(float cluster_state::* member) const {
    double sum = 0;
    for (const cluster_state& each : passes_->states()) sum += each.*member;
    return sum;
  }

  /// A pass that only tallies, in the form that a `local_solver` takes.
  double evaluate(const double* centres, pass_plan plan, double* sums) {
    passes_->place(std::vector<float>(centres, centres + setup_.clusters * setup_.dimensions));
    run_passes(std::array{plan});
    std::vector<std::int64_t> words = passes_->tallies();
    const tally_table table{words.data(), setup_.dimensions, tally_scale(setup_.mass)};
    double objective = 0;
    for (std::size_t centre = 0; centre < setup_.clusters; ++centre) {
      for (std::size_t at = 0; at < setup_.dimensions; ++at)
        *sums++ = -static_cast<double>(table.pulls(centre, 0)[at]) / table.scale;
      *sums++ = table.decode(centre, tally_table::masses);
      objective += table.decode(centre, tally_table::cost);
    }
    return objective;
  }

  /// A few steps of the quasi-Newton policy, on the batch and at the τ of a plan.
  void minimize(const pass_plan& next) {
    const std::vector<float> start = passes_->centres();
    std::vector<double> centres(start.begin(), start.end());
    std::vector<double> workspace(solver_workspace(setup_.clusters, setup_.dimensions));
    double first = 0;
    const auto pass = [&, this](const double* at, const smoothing<double>& /*shape*/, double* sums) {
      // A line search may try centres so far out that their sums would overflow.
      if (first > 0 && (monitor_->until.has_passed() ||
                        !std::all_of(at, at + centres.size(), [](double value) { return std::abs(value) < 4; })))
        return 2 * first;
      return evaluate(at, {.batch = next.batch, .smoothing = next.smoothing, .step = 0}, sums);
    };
    local_solver<serial_loops, decltype(pass)> solver{pass, centres.data(), static_cast<std::uint32_t>(setup_.clusters),
                                                      static_cast<std::uint32_t>(setup_.dimensions), workspace.data()};
    first = solver.weigh();
    if (first > 0) solver.smooth({}, first, {1e-5, anneal_tuning::policy_steps}, *optimizer_);
    passes_->place(std::vector<float>(centres.begin(), centres.end()));
  }

  const framed_annealer* points_;
  annealer* passes_;
  anneal_setup setup_;
  const any_optimizer* optimizer_;
  fit_monitor* monitor_;
  double to_callers_units_;
};

}  // namespace hyperlz::detail
