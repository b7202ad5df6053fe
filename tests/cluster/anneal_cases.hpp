#pragma once

#include <doctest/doctest.h>

#include <array>
#include <chrono>
#include <cmath>
#include <hyperlz/cluster/detail/anneal/anneal_tuning.hpp>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/hscm.hpp>
#include <vector>

#include "support/points.hpp"

// What clustering with many centres must pass on every executor.
namespace hyperlz::test {

inline constexpr double brief_effort = 0.06;

inline matrix<double> on_sphere(matrix<double> points) {
  const std::vector<double> zeros(points.columns());
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const double length = std::sqrt(squared_gap(points.row(row), zeros));
    for (double& value : points.row(row)) value /= length;
  }
  return points;
}

/// By plain loops. Where two centres are within rounding of each other, either will do, unless they are equal.
inline double check_nearest(const matrix<double>& points, const matrix<double>& centres,
                            std::span<const std::uint32_t> labels, std::span<const double> weights = {}) {
  double objective = 0;
  std::size_t wrong = 0;
  for (std::size_t point = 0; point < points.rows(); ++point) {
    const double own = squared_gap(points.row(point), centres.row(labels[point]));
    objective += own * (weights.empty() ? 1 : weights[point]);
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      const bool is_twin =
          centre < labels[point] && std::ranges::equal(centres.row(centre), centres.row(labels[point]));
      wrong += is_twin || squared_gap(points.row(point), centres.row(centre)) < own * (1 - 1e-13) ? 1U : 0U;
    }
  }
  CHECK(wrong == 0);
  return objective;
}

/// Pairs of centres are from equal to well apart. Points lie between two, or up to far outside them all.
template <class Executor>
void check_narrow_labels(Executor& exec, std::size_t clusters, std::size_t dimensions, std::size_t count) {
  detail::random_stream random{5};
  for (const auto& [offset, scale] : {std::pair{0.0, 1.0}, {1e9, 1}, {0, 1e-25}}) {
    CAPTURE(offset);
    CAPTURE(scale);
    matrix<double> centres{clusters, dimensions};
    for (std::size_t centre = 0; centre < clusters; ++centre) {
      const double apart = centre % 50 == 1 ? 0 : scale * random.log_uniform(1e-7, 1);
      // The last ones crowd together, past the length of a shortlist.
      const bool is_new = centre % 2 == 0 && centre + 8 < clusters;
      for (std::size_t at = 0; at < dimensions; ++at)
        centres(centre, at) =
            is_new ? offset + scale * random.uniform() : centres(centre - 1, at) + apart * random.uniform();
    }
    matrix<double> points{count, dimensions};
    for (std::size_t point = 0; point < count; ++point) {
      const std::size_t from = point % 9 == 0 ? clusters - 1 : random.below(clusters);
      const std::size_t to = random.below(clusters);
      const double share = 0.5 - random.log_uniform(1e-6, 0.5);
      const double noise = scale * random.log_uniform(1e-6, point % 20 == 0 ? 1e25 : 1);
      for (std::size_t at = 0; at < dimensions; ++at)
        points(point, at) = std::lerp(centres(from, at), centres(to, at), share) + noise * (random.uniform() - 0.5);
    }
    check_nearest(points, centres, hscm{{}}.predict(exec, centres.view(), points.view()));
  }
}

/// One pass of Lloyd's, a batch too, moves each centre to the mean that plain loops find.
template <class Executor>
void check_pass(Executor& exec, std::size_t clusters, std::size_t dimensions) {
  const blobs set{1500, dimensions, clusters, 2};
  std::vector<double> weights(1500);
  for (std::size_t point = 0; point < weights.size(); ++point) weights[point] = static_cast<double>(point % 3) / 2;
  const detail::point_source source{set.points.view()};
  const std::vector<std::uint32_t> labels = hscm{{}}.predict(serial{}, set.centres.view(), set.points.view());
  const auto place = detail::backend_maker_for(exec)(source, weights);
  const auto passes = place->make_annealer(clusters);
  detail::frame units{dimensions};
  units.scale = 1 / detail::power_of_two_near(std::sqrt(passes->farthest_from(units.origin)));
  passes->prepare(units, 750);
  for (const detail::point_batch batch : {detail::point_batch{}, {4, 7}}) {
    matrix<double> start = set.centres;
    units.enter(start);
    passes->place(std::vector<float>(start.values().begin(), start.values().end()));
    passes->run(std::array{detail::pass_plan{.batch = batch, .tracks_splits = true}});
    matrix<double> sums{clusters, dimensions + 1};
    for (std::size_t slot = 0; slot < batch.size(weights.size()); ++slot) {
      const std::size_t point = batch.row(slot);
      for (std::size_t at = 0; at <= dimensions; ++at)
        sums(labels[point], at) += weights[point] * (at < dimensions ? set.points(point, at) : 1);
    }
    const std::vector<float> found = passes->centres();
    double worst = 0;
    for (std::size_t at = 0; at < found.size(); ++at) {
      const double mass = sums(at / dimensions, dimensions);
      const double mean = mass > 0 ? sums(at / dimensions, at % dimensions) / mass : set.centres.values()[at];
      worst = std::max(worst, std::abs(found[at] / units.scale - mean));
    }
    CHECK(worst < 1e-3);
  }
}

/// Large enough to anneal. The groups are `spread` apart, and hold one centre each in the best solution.
struct many_groups : blobs {
  static constexpr std::size_t count = 128;
  static constexpr std::size_t dimensions = 33;

  explicit many_groups(double spread, std::size_t size = 4100) : blobs{size, dimensions, count, 3, spread} {
    REQUIRE(detail::anneal_tuning::budget({.clusters = count}, size, dimensions).passes != 0);
  }
};

/// Annealing alone, with no search after it.
template <class Executor, class Real>
clustering anneal(Executor& exec, matrix_view<Real> points, hscm_options options, fit_inputs inputs = {}) {
  // Annealing's part of the progress ends here.
  inputs.on_progress = [](const hscm_progress& state) { return state.fraction < 0.2999; };
  return hscm{options}.fit(exec, points, inputs);
}

template <class Executor>
void check_annealed_groups(Executor& exec) {
  const hscm_options options{.clusters = many_groups::count, .effort = 0.25};
  for (const auto& [spread, offset] : {std::pair{2.0, 0.0}, {2, 1e9}, {1e4, 0}}) {
    CAPTURE(spread);
    many_groups set{spread};
    for (double& value : set.points.values()) value += offset;
    const clustering fit = anneal(exec, set.points.view(), options);
    CHECK(fit.work.moves == 0);
    CHECK(fit.objective < set.planted);
    CHECK(fit.occupied == many_groups::count);
    CHECK(fit.objective == doctest::Approx(check_nearest(set.points, fit.centres, fit.labels)).epsilon(1e-12));
    CHECK(hscm{{}}.predict(exec, fit.centres.view(), set.points.view()) == fit.labels);
  }
}

/// Tight groups far from the middle, with several centres each, are beyond 16 bits. They end as low as they do nearby.
template <class Executor>
void check_tight_groups(Executor& exec) {
  const auto objective = [&](double spread) {
    return anneal(exec, blobs{4100, 33, 4, 3, spread}.points.view(), {.clusters = 128, .effort = 0.1}).objective;
  };
  CHECK(objective(3e3) == doctest::Approx(objective(2)).epsilon(0.02));
}

template <class Executor>
void check_annealed_far_points(Executor& exec) {
  for (const double distance : {30.0, 1e4, 1e12}) {
    CAPTURE(distance);
    blobs set{4100, 33, 1, 4, 0};
    std::vector<double> weights(4100, 1);
    for (std::size_t point = 0; point < 40; ++point) {
      for (double& value : set.points.row(point)) value *= distance;
      weights[point] = static_cast<double>(point % 4);
    }
    CHECK(hscm{{.clusters = 128, .effort = 0}}.fit(exec, set.points.view(), {.weights = weights}).objective <
          set.planted);
  }
}

template <class Executor>
void check_annealed_edges(Executor& exec) {
  many_groups set{2};
  const hscm_options options{.clusters = many_groups::count, .effort = brief_effort};
  const auto planted = hscm{options}.objective(exec, set.centres.view(), set.points.view());
  CHECK(anneal(exec, set.points.view(), options, {.centres = set.centres.view()}).objective < planted);

  hscm_options hurried = options;
  hurried.time_limit = std::chrono::seconds{0};
  const clustering late = hscm{hurried}.fit(exec, set.points.view());
  CHECK(late.stop == hscm_stop::time_limit);
  CHECK(late.occupied == many_groups::count);
  CHECK(late.objective == doctest::Approx(check_nearest(set.points, late.centres, late.labels)));

  std::vector<double> seen;
  const auto five = [&](const hscm_progress& state) { return seen.push_back(state.objective), seen.size() < 5; };
  const clustering cancelled =
      hscm{{.clusters = many_groups::count}}.fit(exec, set.points.view(), {.on_progress = five});
  CHECK(cancelled.stop == hscm_stop::cancelled);
  CHECK(cancelled.objective <= seen.back() * 1.001);

  for (std::size_t point = 70; point < set.points.rows(); ++point)
    std::ranges::copy(set.points.row(point % 70), set.points.row(point).begin());
  const clustering few = hscm{options}.fit(exec, set.points.view());
  CHECK(few.objective == 0);
  CHECK(few.occupied == 70);
  CHECK(few.stop == hscm_stop::too_few_distinct_points);

  set.points(4099, 32) = NAN;
  CHECK_THROWS_WITH_AS(static_cast<void>(hscm{options}.fit(exec, set.points.view())), doctest::Contains("row 4099"),
                       input_error);
  CHECK_THROWS_WITH_AS(static_cast<void>(hscm{options}.predict(exec, set.centres.view(), set.points.view())),
                       doctest::Contains("row 4099"), input_error);
}

template <class Executor>
void check_spherical(Executor& exec) {
  for (const auto& [dimensions, clusters] : {std::pair{3U, 1U}, {3, 3}, {40, 20}}) {
    CAPTURE(clusters);
    blobs set{600, dimensions, clusters, 8};
    const matrix<double> directions = on_sphere(set.points);
    for (std::size_t point = 0; point < 600; ++point) {
      for (double& value : set.points.row(point)) value *= std::pow(10.0, static_cast<double>(point % 7) - 3);
    }
    const hscm method{{.clusters = clusters, .effort = 0.25, .spherical = true}};
    const clustering fit = method.fit(exec, set.points.view());
    CHECK(fit.objective == doctest::Approx(check_nearest(directions, fit.centres, fit.labels)).epsilon(1e-12));
    CHECK(fit.objective < hscm{{}}.objective(exec, on_sphere(set.centres).view(), directions.view()));
    CHECK(squared_gap(fit.centres.values(), on_sphere(fit.centres).values()) < 1e-24);
    CHECK(method.predict(exec, fit.centres.view(), set.points.view()) == fit.labels);
    CHECK(method.transform(exec, set.centres.view(), set.points.view())(5, 0) ==
          doctest::Approx(std::sqrt(squared_gap(directions.row(5), on_sphere(set.centres).row(0)))));
    std::ranges::fill(set.points.row(7), 0);
    CHECK_THROWS_WITH_AS(static_cast<void>(method.fit(exec, set.points.view())),
                         doctest::Contains("row 7 of the points"), input_error);
  }
}

/// Points of 16 bits give what the same numbers do as floats.
template <class Half, class Executor>
void check_halves(Executor& exec) {
  detail::random_stream random{3};
  std::vector<Half> halves(4100 * 35);
  std::vector<float> floats;
  // Any sign, and from the least numbers up to 2.
  for (Half& value : halves)
    floats.push_back(static_cast<float>(value = {static_cast<std::uint16_t>(random.next() & 0xbfffU)}));
  for (const auto& [count, clusters] : {std::pair{60U, 3U}, {4100, 128}}) {
    const hscm_options options{.clusters = clusters, .effort = brief_effort};
    const clustering narrow = anneal(exec, matrix_view{halves.data(), count, 33, 35}, options);
    const clustering wide = anneal(exec, matrix_view{floats.data(), count, 33, 35}, options);
    CHECK(narrow.centres == wide.centres);
    CHECK(narrow.labels == wide.labels);
  }
}

}  // namespace hyperlz::test
