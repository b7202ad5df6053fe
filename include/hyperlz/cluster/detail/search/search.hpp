#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/search/fit_monitor.hpp>
#include <hyperlz/cluster/detail/search/moves.hpp>
#include <hyperlz/cluster/detail/search/refine.hpp>
#include <hyperlz/cluster/detail/search/search_context.hpp>
#include <hyperlz/cluster/detail/search/search_tuning.hpp>
#include <hyperlz/cluster/detail/search/seeding.hpp>
#include <hyperlz/cluster/detail/search/ward_merge.hpp>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

struct search_setup {
  std::size_t clusters;
  double effort;
  std::uint64_t seed;
  bool smooth;
  bool is_single;
  bool is_whole;            ///< Not a sample, on which single points would only be overfitted
  double to_callers_units;  ///< For objectives
  double floor;             ///< At or below this objective the search ends, since its precision can do no better
};

/// An evolutionary search over local minima. It keeps a pool of good and distinct ones, and a move descends
/// from a change to one of them. Each move has its own random stream, so it may be tried ahead of its turn.
class search {
 public:
  search(search_context& context, const any_optimizer& optimizer, const search_setup& setup, fit_monitor& monitor)
      : context_{&context}, optimizer_{&optimizer}, setup_{setup}, monitor_{&monitor} {}

  /// Returns the pool, best first.
  std::vector<solution> run(matrix<double> start) && {
    begin_from(std::move(start));
    while (goes_on()) {
      if (context_->batches && (moves_ >= tuning::opening_moves || moves_ > records_)) {
        const auto begun = deadline::clock::now();
        run_generation();
        // A kernel cannot be cut short.
        monitor_->has_time_for(deadline::clock::now() - begun);
      } else {
        run_in_order();
      }
    }
    monitor_->work.moves += moves_;
    return std::move(pool_);
  }

 private:
  using tuning = search_tuning;

  struct move {
    candidate trial;
    descent_plan last_plan;  ///< For after any extra centres are merged away
  };

  [[nodiscard]] double best() const { return pool_.front().objective(); }

  void begin_from(matrix<double> start) {
    objective_function& f = *context_->objective;
    candidate first{std::move(start), {.lloyd_steps = 4, .lloyd_tolerance = 1e-3}};
    first.descend(f, *optimizer_);
    pool_.emplace_back(f, first.centres, first.objective);
    if (!report()) return;
    // The moves will change most of this solution, so one light round is enough.
    first.plan = plan_for(pool_.front(), f.dimensions() <= objective_tuning::most_merged_dimensions ? 0.3 : 0);
    first.plan.rounds = std::min(first.plan.rounds, 1U);
    first.plan.lloyd_tolerance = 1e-3;
    first.descend(f, *optimizer_);
    polish(first, f);
    charge(first);
    if (first.objective < best()) pool_.front() = {f, first.centres, first.objective};
  }

  /// The means of leaves hide part of the objective, which two of Lloyd's steps on their points bring back.
  double best_on_points() {
    if (!context_->sample || !monitor_->has_listener()) return best();
    if (std::exchange(reported_.on_leaves, best()) != best()) {
      matrix<double> centres = pool_.front().centres();
      reported_.on_points = host_solver{*context_->sample, centres}.lloyd(2, 0);
    }
    return reported_.on_points;
  }

  bool report() {
    const double used = std::max(static_cast<double>(moves_ - last_gain_) / patience(),
                                 moves_ < tuning::least_moves ? 0 : work_ / budget());
    return best() > setup_.floor &&
           monitor_->report(best_on_points() * setup_.to_callers_units, setup_.effort > 0 ? used : 0);
  }

  [[nodiscard]] double patience() const {
    const auto clusters = static_cast<double>(setup_.clusters);
    const double points = setup_.is_whole ? static_cast<double>(context_->objective->size()) : HUGE_VAL;
    return setup_.effort * tuning::patience(clusters) *
           (context_->batches ? tuning::patience_in_batches : tuning::patience_in_order(points / clusters));
  }

  [[nodiscard]] double budget() const { return setup_.effort * context_->speed * tuning::work; }

  bool goes_on() {
    if (!report() || static_cast<double>(moves_ - last_gain_) >= patience()) return false;
    // However large the problem, it gets the few moves that mend the start's worst faults.
    if (work_ < budget() || static_cast<double>(moves_) < tuning::least_moves * setup_.effort) return true;
    monitor_->stop = hscm_stop::work_limit;
    return false;
  }

  /// Lanes try the next moves from the pool as it is. The first that changes the pool voids the rest.
  void run_in_order() {
    std::vector<move> moves(context_->batches ? 1 : context_->moves_at_once);
    const item_range mine = context_->lanes.peers().my_share(moves.size());
    context_->lanes.run(mine.size(), [&, this](std::size_t task, std::size_t lane) {
      const std::size_t ahead = mine.begin + task;
      objective_function& f = context_->by_lane.empty() ? *context_->objective : *context_->by_lane[lane];
      move& next = moves[ahead] = propose(moves_ + ahead, f);
      if (is_grown(next)) next.trial.descend(f, *optimizer_);
      if (f.until.has_passed()) next.trial.centres = pool_.front().centres();
      merge_back(next);
      next.trial.descend(f, *optimizer_);
      if (next.trial.objective < pool_.back().objective() * (1 + tuning::worth_polishing)) polish(next.trial, f);
    });
    std::vector<candidate*> trials;
    for (move& each : moves) {
      if (each.trial.centres.rows() == 0) each.trial.centres = {setup_.clusters, context_->objective->dimensions()};
      trials.push_back(&each.trial);
    }
    exchange_candidates(context_->lanes.peers(), trials);
    for (move& each : moves) {
      ++moves_;
      charge(each.trial);
      if (is_welcome(each.trial.objective))
        return admit({*context_->objective, std::move(each.trial.centres), each.trial.objective});
      if (&each != &moves.back() && !goes_on()) return;
    }
  }

  /// All moves count, and the best few compete for the pool.
  void run_generation() {
    std::vector<move> moves(tuning::generation);
    const auto each_move = [&, this](std::size_t count, const auto& action) {
      context_->lanes.run(count,
                          [&, this](std::size_t index, std::size_t lane) { action(index, *context_->by_lane[lane]); });
    };
    const auto descend_if = [&, this](const auto& is_wanted) {
      std::vector<candidate*> batch;
      for (move& each : moves) {
        if (is_wanted(each)) batch.push_back(&each.trial);
      }
      context_->batches->descend(batch);
    };
    each_move(moves.size(),
              [&, this](std::size_t index, objective_function& f) { moves[index] = propose(moves_ + index, f); });
    descend_if([&, this](const move& each) { return is_grown(each); });
    each_move(moves.size(), [&, this](std::size_t index, objective_function& /*f*/) { merge_back(moves[index]); });
    descend_if([](const move& /*each*/) { return true; });

    std::ranges::stable_sort(moves, {}, [](const move& each) { return each.trial.objective; });
    std::vector<std::optional<solution>> finalists(tuning::finalists);
    each_move(finalists.size(), [&, this](std::size_t index, objective_function& f) {
      candidate& trial = moves[index].trial;
      polish(trial, f);
      if (is_welcome(trial.objective)) finalists[index].emplace(f, trial.centres, trial.objective);
    });
    moves_ += moves.size();
    for (const move& each : moves) charge(each.trial);
    for (std::optional<solution>& finalist : finalists) {
      if (finalist && is_welcome(finalist->objective())) admit(std::move(*finalist));
    }
  }

  [[nodiscard]] descent_plan plan_for(const solution& parent, double strength) const {
    // Smoothing gains nothing over Lloyd's steps in many dimensions, and costs more.
    const bool smooth = setup_.smooth && strength > 0 && parent.length() > 0 &&
                        parent.centres().columns() <= tuning::most_smoothed_dimensions;
    return {strength * parent.length(), smooth ? 2U : 0U, smooth ? 20U : 60U, smooth || setup_.is_whole ? 1e-5 : 1e-4,
            pool_.back().objective() * (1 + tuning::hopeless)};
  }

  [[nodiscard]] move propose(std::uint64_t number, objective_function& f) const {
    random_stream random{setup_.seed, number + 1};
    // Moves are large for as long as that sets records, which mends a poor start soonest.
    const double failures = static_cast<double>(number - records_) / (context_->batches ? tuning::generation / 4.0 : 1);
    const double large = static_cast<double>(setup_.clusters) * std::pow(0.6, failures) / 2;
    const std::size_t chosen = large > 3 ? 0 : random.below(pool_.size());
    const solution& parent = pool_[chosen];
    // Beyond a few dimensions, Lloyd's steps alone do as well for the time.
    const bool smooth = f.dimensions() <= objective_tuning::most_merged_dimensions || random.uniform() < 0.5;
    const descent_plan plan =
        plan_for(parent, smooth ? random.log_uniform(tuning::least_strength, tuning::most_strength) : 0);
    const descent_plan settle{.lloyd_steps = 5, .lloyd_tolerance = 1e-4};

    const double kind = large > 3 ? 0 : random.uniform();
    if (kind < tuning::split_share) {
      const double count = large > 3 ? large : random.log_uniform(1, 6);
      return {{parent.split(f, static_cast<std::size_t>(count), random), settle}, plan};
    }
    if (kind < tuning::split_share + tuning::unite_share) {
      const bool fresh = pool_.size() == 1 || random.uniform() < tuning::fresh_share;
      const std::size_t other = (chosen + 1 + random.below(std::max<std::size_t>(pool_.size() - 1, 1))) % pool_.size();
      return {
          {parent.unite(fresh ? seed_centres(f, setup_.clusters, setup_.is_single, random) : pool_[other].centres()),
           settle},
          plan};
    }
    return {{parent.relocate(f, random)}, plan};
  }

  [[nodiscard]] bool is_grown(const move& next) const { return next.trial.centres.rows() > setup_.clusters; }

  void merge_back(move& next) const {
    candidate& trial = next.trial;
    if (is_grown(next)) {
      trial.work += 8 * trial.centres.rows() * trial.centres.values().size();
      trial.centres = ward_merger{std::move(trial.centres), trial.masses}.merge_to(setup_.clusters);
    }
    trial.plan = next.last_plan;
  }

  void polish(candidate& trial, objective_function& f) const {
    if (setup_.is_whole) trial.polish(f);
  }

  void charge(const candidate& trial) {
    work_ += static_cast<double>(trial.work);
    monitor_->work.passes += trial.passes;
  }

  /// Solutions whose objectives all but agree are taken to be the same.
  [[nodiscard]] std::vector<solution>::const_iterator twin_of(double objective) const {
    return std::ranges::find_if(pool_, [&](const solution& each) {
      return std::abs(each.objective() - objective) <= tuning::same * objective;
    });
  }

  [[nodiscard]] bool is_welcome(double objective) const {
    if (const auto twin = twin_of(objective); twin != pool_.end()) return objective < twin->objective() * (1 - 1e-6);
    return objective < (pool_.size() < tuning::pool ? best() * (1 + tuning::pool_spread) : pool_.back().objective());
  }

  void admit(solution newcomer) {
    if (newcomer.objective() < best() * (1 - tuning::record)) {
      last_gain_ = moves_;
      ++records_;
    }
    if (const auto twin = twin_of(newcomer.objective()); twin != pool_.end()) pool_.erase(twin);
    pool_.insert(std::ranges::upper_bound(pool_, newcomer.objective(), {}, &solution::objective), std::move(newcomer));
    while (pool_.size() > tuning::pool || pool_.back().objective() > best() * (1 + tuning::pool_spread))
      pool_.pop_back();
  }

  search_context* context_;
  const any_optimizer* optimizer_;
  search_setup setup_;
  fit_monitor* monitor_;
  std::vector<solution> pool_;
  std::uint64_t moves_ = 0;
  std::uint64_t last_gain_ = 0;
  std::uint64_t records_ = 0;
  double work_ = 0;
  struct {
    double on_leaves = 0;
    double on_points = 0;
  } reported_;
};

}  // namespace hyperlz::detail
