#pragma once

#include <algorithm>
#include <cmath>
#include <hyperlz/cluster/detail/anneal/annealing.hpp>
#include <hyperlz/cluster/detail/labeller.hpp>
#include <hyperlz/cluster/detail/search/sampling.hpp>
#include <hyperlz/cluster/detail/sphere.hpp>
#include <optional>

namespace hyperlz::detail {

/// From the start of a fit to its annealed centres.
struct annealed_fit {
  backend& place;  // NOLINTBEGIN(*-avoid-const-or-ref-data-members): it lasts for one call
  objective_function& exact;
  labeller& labels;
  const point_source& points;
  const hscm_options& options;
  const any_optimizer& optimizer;
  fit_monitor& monitor;  // NOLINTEND(*-avoid-const-or-ref-data-members)
  double weight_unit = 1;
  /// Once it has run: an objective of less than this is finer than single precision resolves.
  double resolution = 0;

  /// Gives nothing if the points' range is beyond single precision. The passes take the progress up to `progress`.
  std::optional<matrix<double>> run(matrix_view<const double> given, const anneal_budget& budget, double progress) {
    matrix<double> start = given.data() != nullptr ? matrix<double>{given} : random_points();
    if (options.spherical && given.data() != nullptr) put_centres_on_sphere(start);
    const framed_annealer& framed = labels.shortlists.emplace(place.make_annealer(options.clusters), points, start);
    const double farthest = framed.passes->farthest_from(framed.units.origin);
    if (!std::isfinite(farthest)) check_objective(farthest, exact);
    if (!labels.shortlists->choose_scale(options.spherical ? 4 : farthest) || (farthest == 0 && !options.spherical)) {
      labels.shortlists.reset();
      return std::nullopt;
    }
    framed.passes->prepare(framed.units, exact.mass());
    const double to_squares = 1 / framed.units.scale / framed.units.scale;
    resolution = anneal_tuning::resolution * exact.mass() * to_squares;

    std::vector<double> squares = framed.squares;
    std::ranges::nth_element(squares, squares.begin() + std::ssize(squares) / 2);
    const anneal_setup setup{.points = points.size,
                             .clusters = options.clusters,
                             .dimensions = points.dimensions,
                             .mass = exact.mass(),
                             .smooths = options.smooth,
                             .overshoots = options.overshoot || options.spherical,
                             .has_far_points = farthest > anneal_tuning::far_square * squares[squares.size() / 2]};
    annealing rounds{framed, setup, optimizer, monitor, weight_unit * to_squares};
    const auto round = [&, this](const matrix<double>& from, std::size_t passes, double first, double last) {
      framed.place(from);
      matrix<double> centres =
          monitor.has_time_for({}) ? rounds.run(anneal_tuning::enough_passes(setup, passes), first, last) : from;
      if (options.spherical) put_centres_on_sphere(centres);
      return centres;
    };
    const double middle =
        progress * static_cast<double>(budget.passes) / static_cast<double>(budget.passes + budget.more_passes);
    matrix<double> best = round(start, budget.passes, 0, middle);
    if (given.data() != nullptr) keep_better(best, std::move(start));
    if (budget.more_passes != 0 && !monitor.interrupted())
      keep_better(best, round(best, budget.more_passes, middle, progress));
    return best;
  }

  void keep_better(matrix<double>& best, matrix<double> other) const {
    if (monitor.stop != hscm_stop::time_limit && labels.objective(other) < labels.objective(best))
      best = std::move(other);
  }

 private:
  [[nodiscard]] matrix<double> random_points() const {
    random_stream random{options.seed};
    std::vector<std::size_t> rows = uniform_sample(exact, options.clusters, random).points;
    // In the order of the file, neighbors would be alike, and a pass may miss one of two that share a class.
    random.shuffle(rows);
    rows.resize(options.clusters, rows.front());
    matrix<double> start = exact.rows(rows);
    if (!std::ranges::all_of(start.values(), [](double value) { return std::isfinite(value); }))
      check_objective(NAN, exact);
    return start;
  }
};

}  // namespace hyperlz::detail
