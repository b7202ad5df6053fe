#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/annealed_fit.hpp>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/detail/checks.hpp>
#include <hyperlz/cluster/detail/labeller.hpp>
#include <hyperlz/cluster/detail/search/search.hpp>
#include <hyperlz/cluster/options.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Weights of at most 2, which single precision can hold.
struct scaled_weights {
  double unit;
  std::vector<double> values;

  explicit scaled_weights(std::span<const double> weights)
      : unit{weights.empty() ? 1 : power_of_two_near(std::ranges::max(weights))},
        values{weights.begin(), weights.end()} {
    for (double& weight : values) weight /= unit;
  }
};

/// One fit, from the checked inputs to the result.
class fit_run {
  enum class mending : std::uint8_t { none, empty_clusters, means };

 public:
  fit_run(backend& place, const communicator& peers, const point_source& points, double weight_unit,
          const any_optimizer& optimizer, const hscm_options& options, const fit_inputs& inputs)
      : place_{&place},
        optimizer_{&optimizer},
        options_{&options},
        weight_unit_{weight_unit},
        monitor_{options, inputs, peers},
        random_{options.seed},
        units_{points.dimensions},
        exact_{place.all_points(units_)},
        points_{points},
        labels_{place, *exact_, points},
        start_{inputs.centres} {
    require_same_problem(peers, *exact_, options, inputs);
  }

  /// The labels go to `device_labels` if that is given, unless the result has them.
  clustering run(std::uint32_t* device_labels) && {
    device_labels_ = device_labels;
    take_labels_ = place_->promise_labels(device_labels != nullptr ? 0 : exact_->size());
    const bool is_paper = options_->method == hscm_method::paper;
    const anneal_budget budget = anneal_tuning::budget(*options_, exact_->size(), exact_->dimensions());
    clustering result = budget.passes != 0 ? anneal(budget) : descend(options_->effort);
    monitor_.work.passes += exact_->passes;
    result.work = monitor_.work;
    result.stop = result.objective == 0 && result.occupied < options_->clusters && !is_paper
                      ? hscm_stop::too_few_distinct_points
                      : monitor_.stop;
    monitor_.report(result.objective, 1);
    return result;
  }

 private:
  /// By the search, or by the paper's schedule.
  clustering descend(double effort, std::vector<std::uint32_t> labels = {}) {
    choose_units();
    exact_->until = monitor_.until;
    const bool is_paper = options_->method == hscm_method::paper;
    matrix<double> centres = is_paper ? follow_schedule() : search_and_polish(effort);
    units_.leave(centres);
    return settle(std::move(centres), std::move(labels), is_paper ? mending::none : mending::means);
  }

  /// The search goes on from the annealed centres if it has any effort, or if they need double precision.
  clustering anneal(const anneal_budget& budget) {
    const bool searches = budget.search_effort > 0;
    annealed_fit fit{*place_, *exact_, labels_, points_, *options_, *optimizer_, monitor_, weight_unit_};
    std::optional<matrix<double>> centres = fit.run(start_, budget, searches ? 0.3 : 1);
    if (!centres) return descend(options_->effort);
    clustering annealed = settle(std::move(*centres), {}, mending::empty_clusters);
    const bool is_resolved = annealed.objective > weight_unit_ * fit.resolution;
    if ((is_resolved && !searches) || annealed.objective == 0 || options_->spherical || monitor_.interrupted())
      return annealed;

    start_ = annealed.centres.view();
    // As the search fades, so do its last steps in double precision.
    if (is_resolved)
      settling_work_ =
          static_cast<std::size_t>(static_cast<double>(settling_work_) * std::min(budget.search_effort, 1.0));
    clustering found = descend(is_resolved ? budget.search_effort : options_->effort, std::move(annealed.labels));
    if (found.objective <= annealed.objective) return found;
    return settle(std::move(annealed.centres), std::move(found.labels), mending::empty_clusters);
  }

  /// Puts the origin at the mean, and makes the RMS distance from it about 1.
  void choose_units() {
    matrix<double> mean = exact_->rows(std::array<std::size_t, 1>{0});
    check_objective(host_solver{*exact_, mean}.lloyd(1, 0), *exact_);
    spread_ = std::sqrt(measure(*exact_, mean, {}) / exact_->mass());
    std::ranges::copy(mean.values(), units_.origin.begin());
    units_.scale = 1 / power_of_two_near(spread_);
    spread_ *= units_.scale;
  }

  [[nodiscard]] double to_callers_units() const { return weight_unit_ / units_.scale / units_.scale; }

  std::unique_ptr<objective_function> all_points() {
    std::unique_ptr<objective_function> all = place_->all_points(units_);
    all->until = monitor_.until;
    return all;
  }

  matrix<double> starting_centres(objective_function& f) {
    if (start_.data() == nullptr) return seed_centres(f, options_->clusters, units_.is_single, random_);
    matrix<double> centres{start_};
    units_.enter(centres);
    return centres;
  }

  matrix<double> follow_schedule() {
    const smoothing_schedule& schedule = options_->schedule;
    const std::unique_ptr<objective_function> all = all_points();
    matrix<double> centres = starting_centres(*all);
    double tau = schedule.tau * spread_;
    for (std::size_t round = 0; round < schedule.rounds; ++round, tau *= schedule.factor) {
      host_solver solver{*all, centres};
      const double objective = solver.run([](auto& local) { return local.weigh(); });
      if (objective == 0 || tau == 0 ||
          !monitor_.report(objective * to_callers_units(),
                           static_cast<double>(round) / static_cast<double>(schedule.rounds)))
        break;
      solver.run([&, this](auto& local) {
        local.smooth(published_smoothing(tau, schedule.epsilon * tau, schedule.gamma * tau), objective, {1e-9, 500},
                     *optimizer_);
        return objective;
      });
    }
    monitor_.has_time_for({});
    monitor_.work.passes += all->passes;
    return centres;
  }

  matrix<double> search_and_polish(double effort) {
    if (options_->clusters == 1 || spread_ == 0) return {options_->clusters, exact_->dimensions()};
    const std::size_t wanted = search_tuning::sample_size(options_->clusters, exact_->dimensions());
    for (units_.is_single = true;; units_.is_single = false) {
      const std::unique_ptr<objective_function> all = all_points();
      const weighted_sample sample =
          summarize(place_->host(), *all, wanted, options_->clusters, units_.is_single, random_);
      if (!monitor_.has_time_for({})) return starting_centres(*all);
      search_context context = place_->make_context(units_, sample, options_->clusters);
      context.end_by(monitor_.until);
      const double mass = context.objective->mass();
      const search_setup setup{.clusters = options_->clusters,
                               .effort = effort,
                               .seed = options_->seed,
                               .smooth = options_->smooth,
                               .is_single = units_.is_single,
                               .is_whole = all->passes == 0,
                               .to_callers_units = to_callers_units() * exact_->mass() / mass,
                               // Single precision cannot resolve clusters of less than a thousandth of the spread.
                               .floor = units_.is_single ? 1e-6 * mass : 0};
      const std::vector<solution> pool =
          search{context, *optimizer_, setup, monitor_}.run(starting_centres(*context.objective));
      const double best = pool.front().objective();
      if (units_.is_single && (best <= setup.floor || !std::isfinite(best)) && !monitor_.until.has_passed()) continue;
      matrix<double> centres = context.sample && !monitor_.interrupted()
                                   ? best_on_sample(*context.sample, pool, setup.is_whole)
                                   : pool.front().centres();
      if (!setup.is_whole) host_solver{*all, centres}.lloyd(monitor_.interrupted() ? 1 : 20, 1e-4);
      monitor_.work.passes += all->passes;
      return centres;
    }
  }

  /// The means of leaves blur the differences between the best few solutions, so the points decide.
  matrix<double> best_on_sample(objective_function& sample, std::span<const solution> pool, bool is_whole) {
    candidate best{.centres = pool.front().centres(), .objective = HUGE_VAL};
    for (const solution& each : pool.first(std::min<std::size_t>(pool.size(), 3))) {
      candidate trial{each.centres(), {0.1 * each.length(), options_->smooth && each.length() > 0 ? 1U : 0U, 30, 1e-6}};
      trial.descend(sample, *optimizer_);
      if (is_whole) trial.polish(sample);
      monitor_.work.passes += trial.passes;
      if (trial.objective < best.objective) best = std::move(trial);
    }
    return std::move(best.centres);
  }

  /// Labels the points. It may first fill empty clusters, and take Lloyd's steps until the centres are the means of
  /// their points, as far as that is cheap. `labels` is storage from an earlier call, if there was one.
  clustering settle(matrix<double> centres, std::vector<std::uint32_t> labels, mending mend) {
    const std::size_t clusters = centres.rows();
    const std::size_t affordable = settling_work_ / (exact_->size() * clusters) / exact_->dimensions();
    if (take_labels_) labels = std::exchange(take_labels_, {})();
    clustering result{.centres = std::move(centres), .labels = std::move(labels), .work = {}};
    const auto steps = static_cast<std::uint32_t>(std::min<std::size_t>(affordable, monitor_.interrupted() ? 1 : 300));
    const auto fill_empty = [&, this](assignment& seen) {
      bool has_filled = false;
      while (mend != mending::none && fill_empty_clusters(*exact_, result.centres, seen)) has_filled = true;
      return has_filled;
    };
    while (true) {
      if (mend == mending::means && steps != 0) host_solver{*exact_, result.centres}.lloyd(steps, 1e-24);
      // Late, one pass must serve for the labels and for filling empty clusters.
      if (!monitor_.has_time_for({}) && monitor_.stop == hscm_stop::time_limit) {
        assignment seen = labels_.assign(result.centres);
        fill_empty(seen);
        result.occupied = 0;
        result.labels.assign(seen.nearest.begin(), seen.nearest.end());
        result.objective = weight_unit_ * seen.objective;
        for (std::size_t centre = 0; centre < clusters; ++centre) result.occupied += seen.mass_of(centre) > 0 ? 1U : 0U;
        return result;
      }
      const labelling found =
          labels_.label(result.centres, {.nearest = device_labels_ != nullptr ? device_labels_ : result.labels.data(),
                                         .is_on_device = device_labels_ != nullptr});
      result.objective = weight_unit_ * found.objective;
      result.occupied = clusters - static_cast<std::size_t>(std::ranges::count(found.has_weight, 0));
      if (mend == mending::none || result.occupied == clusters) return result;
      if (assignment seen = labels_.assign(result.centres); !fill_empty(seen)) return result;
    }
  }

  backend* place_;
  const any_optimizer* optimizer_;
  const hscm_options* options_;
  double weight_unit_;
  fit_monitor monitor_;
  random_stream random_;
  frame units_;
  double spread_ = 0;
  std::size_t settling_work_ = std::size_t{1} << 30;
  std::uint32_t* device_labels_ = nullptr;
  std::function<std::vector<std::uint32_t>()> take_labels_;
  std::unique_ptr<objective_function> exact_;
  point_source points_;
  labeller labels_;
  matrix_view<const double> start_;
};

}  // namespace hyperlz::detail
