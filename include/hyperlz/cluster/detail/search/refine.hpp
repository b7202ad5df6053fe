#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/cluster/detail/search/ward_merge.hpp>
#include <tuple>
#include <utility>
#include <vector>

// Repairs that move single points or centres.
namespace hyperlz::detail {

/// Hartigan's moves: a point changes cluster if that pays once both means have followed it. This escapes many
/// of Lloyd's fixed points. Takes the objective before, and returns it after.
inline double move_points(objective_function& f, matrix<double>& centres, double objective, std::uint32_t most_rounds) {
  const std::size_t dimensions = centres.columns();
  std::vector<double> masses(centres.rows());
  for (std::uint32_t round = 0; round < most_rounds && !f.until.has_passed(); ++round) {
    const two_nearest seen{f, centres};
    double gain = 0;
    for (std::size_t centre = 0; centre < masses.size(); ++centre) {
      masses[centre] = seen.mass_of(centre);
      for (std::size_t at = 0; at < dimensions && masses[centre] > 0; ++at) {
        centres(centre, at) -= seen.sums(centre, at) / masses[centre];
        gain += seen.sums(centre, at) * seen.sums(centre, at) / masses[centre];
      }
    }
    const auto gain_of = [&](std::size_t point, double to_own, double to_other) {
      const double weight = f.weight(point);
      const double own = masses[seen.nearest[point]];
      const double other = masses[seen.second[point]];
      // The last point of a cluster stays, whatever rounding has done to the mass.
      if (own <= weight * 1.001 || to_own * own * (other + weight) <= to_other * other * (own - weight)) return 0.0;
      return weight * (to_own * own / (own - weight) - to_other * other / (other + weight));
    };
    std::vector<std::size_t> tempted;
    for (std::size_t point = 0; point < f.size(); ++point) {
      if (gain_of(point, seen.to_nearest[point], seen.to_second[point]) > 0) tempted.push_back(point);
    }
    const matrix<double> points = f.rows(tempted);
    for (std::size_t row = 0; row < tempted.size(); ++row) {
      const std::size_t point = tempted[row];
      const std::uint32_t from = seen.nearest[point];
      const std::uint32_t to = seen.second[point];
      const double saved = gain_of(point, squared_distance(points.row(row), centres.row(from)),
                                   squared_distance(points.row(row), centres.row(to)));
      if (saved <= 0) continue;
      gain += saved;
      const double weight = f.weight(point);
      masses[from] -= weight;
      masses[to] += weight;
      for (std::size_t at = 0; at < dimensions; ++at) {
        centres(from, at) -= weight / masses[from] * (points(row, at) - centres(from, at));
        centres(to, at) += weight / masses[to] * (points(row, at) - centres(to, at));
      }
    }
    objective = std::max(seen.objective - gain, 0.0);
    if (gain <= 1e-6 * seen.objective) break;
  }
  return objective;
}

/// Puts centres that have no points on the points that cost most, and brings the labels, masses and objective of
/// `seen` up to date by a pass over those centres alone. Returns false if it could move none.
inline bool fill_empty_clusters(objective_function& f, matrix<double>& centres, assignment& seen) {
  std::vector<std::uint32_t> empty;
  for (std::uint32_t centre = 0; centre < centres.rows(); ++centre) {
    if (seen.mass_of(centre) == 0) empty.push_back(centre);
  }
  const auto cost = [&](std::size_t point) { return f.weight(point) * seen.to_nearest[point]; };
  std::vector<std::size_t> costly;
  for (std::size_t point = 0; point < f.size() && !empty.empty(); ++point) {
    if (cost(point) > 0) costly.push_back(point);
  }
  const auto ranked = static_cast<std::ptrdiff_t>(std::min(costly.size(), 64 * empty.size()));
  std::ranges::partial_sort(costly, costly.begin() + ranked, {},
                            [&](std::size_t point) { return std::pair{-cost(point), point}; });
  costly.resize(static_cast<std::size_t>(ranked));
  // Points of equal cost are often the same point, and one centre is enough for that.
  costly.erase(std::unique(costly.begin(), costly.end(),
                           [&](std::size_t a, std::size_t b) {
                             return cost(a) == cost(b) && seen.nearest[a] == seen.nearest[b];
                           }),
               costly.end());
  costly.resize(std::min(costly.size(), empty.size()));
  if (costly.empty()) return false;
  const matrix<double> points = f.rows(costly);
  for (std::size_t row = 0; row < costly.size(); ++row)
    std::ranges::copy(points.row(row), centres.row(empty[row]).begin());

  // A point of no weight may have belonged to a centre that moved, and only a whole pass finds its next.
  if (std::ranges::any_of(seen.nearest, [&](std::uint32_t centre) { return seen.mass_of(centre) == 0; })) {
    seen = {f, centres};
    return true;
  }
  const assignment moved{f, points};
  seen.sums = {centres.rows(), 1};
  seen.objective = 0;
  for (std::size_t point = 0; point < f.size(); ++point) {
    std::tie(seen.to_nearest[point], seen.nearest[point]) = std::min<std::pair<double, std::uint32_t>>(
        {seen.to_nearest[point], seen.nearest[point]}, {moved.to_nearest[point], empty[moved.nearest[point]]});
    seen.sums(seen.nearest[point], 0) += f.weight(point);
    seen.objective += cost(point);
  }
  return true;
}

}  // namespace hyperlz::detail
