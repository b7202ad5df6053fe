#pragma once

#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/optim/bfgs.hpp>
#include <numeric>
#include <thread>
#include <vector>

#include "support/points.hpp"

// What clustering must pass on every executor. The CPU and the GPU tests both run these.
namespace hyperlz::test {

/// The labels, the objective and the centres must all agree, by plain loops.
template <class Executor>
void check_consistent(Executor& exec, const matrix<double>& points, const clustering& fit,
                      std::span<const double> weights = {}) {
  const hscm method{{}};
  REQUIRE(method.predict(exec, fit.centres.view(), points.view()) == fit.labels);
  const matrix<double> distances = method.transform(exec, fit.centres.view(), points.view());
  matrix<double> pulls{fit.centres.rows(), points.columns()};
  double objective = 0;
  for (std::size_t point = 0; point < points.rows(); ++point) {
    const std::uint32_t label = fit.labels[point];
    const double weight = weights.empty() ? 1 : weights[point];
    const double own = squared_gap(points.row(point), fit.centres.row(label));
    REQUIRE(std::abs(std::ranges::min(distances.row(point)) - std::sqrt(own)) < 1e-9);
    objective += weight * own;
    for (std::size_t at = 0; at < points.columns(); ++at)
      pulls(label, at) += weight * (points(point, at) - fit.centres(label, at));
  }
  CHECK(fit.objective == doctest::Approx(objective).epsilon(1e-12));
  CHECK(method.objective(exec, fit.centres.view(), points.view(), weights) ==
        doctest::Approx(objective).epsilon(1e-12));
  for (const double pull : pulls.values()) REQUIRE(std::abs(pull) < 1e-7);
}

inline double best_by_enumeration(const matrix<double>& points, std::span<const double> weights, std::size_t clusters) {
  double best = HUGE_VAL;
  for (std::size_t code = 0; code < static_cast<std::size_t>(std::pow(clusters, points.rows() - 1)); ++code) {
    matrix<double> sums{clusters, 3};
    double objective = 0;
    for (std::size_t point = 0, rest = code; point < points.rows(); ++point, rest /= clusters) {
      for (std::size_t at = 0; at < 3; ++at)
        sums(rest % clusters, at) += weights[point] * (at < 2 ? points(point, at) : 1);
      objective += weights[point] * (points(point, 0) * points(point, 0) + points(point, 1) * points(point, 1));
    }
    for (std::size_t row = 0; row < clusters; ++row)
      objective -= sums(row, 2) > 0 ? (sums(row, 0) * sums(row, 0) + sums(row, 1) * sums(row, 1)) / sums(row, 2) : 0;
    best = std::min(best, objective);
  }
  return best;
}

template <class Executor>
void check_against_enumeration(Executor& exec, std::uint32_t seeds) {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const blobs set{8, 2, 1, seed, 0};
    const std::vector<double> weights =
        seed % 2 == 0 ? std::vector<double>(8, 1) : std::vector<double>{1, 2, 0.5, 3, 0, 1, 9, 1};
    const std::size_t clusters = 2 + seed % 3;
    const clustering fit =
        hscm{{.clusters = clusters, .seed = seed}}.fit(exec, set.points.view(), {.weights = weights});
    CHECK(fit.objective == doctest::Approx(best_by_enumeration(set.points, weights, clusters)).epsilon(1e-9));
    check_consistent(exec, set.points, fit, weights);
  }
}

template <class Executor>
void check_hard_inputs(Executor& exec) {
  const auto fit = [&](const auto& values, std::size_t clusters, const fit_inputs& inputs = {}) {
    return hscm{{.clusters = clusters}}.fit(exec, column_of(values), inputs);
  };
  using doubles = std::vector<double>;
  CHECK(fit(std::vector{1e6F, 1e6F + 1, 1e6F + 10, 1e6F + 11}, 2).objective == 1);
  CHECK(fit(std::vector{-2 - 0x1p-12F, -2 + 0x1p-12F, 2 - 0x1p-12F, 2 + 0x1p-12F}, 2).objective == 0x1p-22);
  CHECK(fit(doubles{0, 1, 10, 11, 1e9, 1e9 + 1, 1e9 + 10, 1e9 + 11}, 4).objective == 2);
  CHECK(fit(doubles{0, 1, 10, 11, 20}, 3).objective == 1);
  CHECK(fit(doubles{0, 1e-100, 1e-99, 11e-100}, 2).objective * 1e200 == doctest::Approx(1));
  CHECK(fit(doubles{1, 1, 4, 6}, 2, {.centres = column_of(doubles{1, 1})}).objective == 2);
  CHECK(fit(doubles{1, 1, 4, 6}, 2, {.centres = column_of(doubles{-1e30, 1e30})}).objective == 2);
  CHECK(fit(doubles{1, 4, 6, 1e30}, 2, {.weights = doubles{1e-60, 1e-60, 1e-60, 0}}).objective * 1e60 ==
        doctest::Approx(2));
  CHECK(fit(doubles{3, 1, 2}, 3).occupied == 3);

  for (const doubles& values : {doubles{0, 0, 0, 5, 5}, doubles{0.1, 0.1, 0.1, 0.7, 0.7}}) {
    const clustering few = fit(values, 3);
    CHECK(few.objective == 0);
    CHECK(few.occupied == 2);
    CHECK(few.stop == hscm_stop::too_few_distinct_points);
  }
  CHECK(fit(doubles{7, 7, 7}, 2).occupied == 1);

  CHECK_THROWS_WITH_AS(fit(doubles{0, 1, NAN, 5}, 2),
                       "row 2 of the points (counting from 0) has a value that is NaN or infinite", input_error);
  CHECK_THROWS_AS(fit(doubles{0, HUGE_VAL}, 1), input_error);
  CHECK_THROWS_AS(fit(doubles{0, 1e200}, 1), limit_error);
  CHECK_THROWS_AS(fit(doubles{}, 1), input_error);
  CHECK_THROWS_AS(fit(doubles{1, 2}, 0), input_error);
  CHECK_THROWS_AS(fit(doubles{1, 2}, 3), input_error);
  CHECK_THROWS_AS(fit(doubles{1, 2}, 1, {.weights = doubles{1, -1}}), input_error);
}

/// Sums that pass 2²⁴ and products that pass 2³². `scale` divides the sizes, for builds with sanitizers.
template <class Executor>
void check_large_counts(Executor& exec, std::size_t scale) {
  std::vector<float> alternating(20'000'000 / scale, 1);
  for (std::size_t at = 0; at < alternating.size(); at += 2) alternating[at] = -1;
  CHECK(hscm{{.clusters = 1}}.fit(exec, column_of(alternating)).objective == static_cast<double>(alternating.size()));

  std::vector<float> line(131072 / scale);
  std::vector<double> centres(line.size() / 2);
  std::vector<std::uint32_t> expected(line.size());
  for (std::size_t at = 0; at < line.size(); ++at) {
    line[at] = static_cast<float>(at);
    expected[at] = static_cast<std::uint32_t>(at / 2);
    centres[at / 2] = 2.0 * expected[at] + 0.5;
  }
  CHECK(hscm{{}}.predict(exec, column_of(centres), column_of(line)) == expected);
}

template <class Executor>
void check_planted(Executor& exec) {
  for (const auto& [count, dimensions, groups] :
       {std::array<std::size_t, 3>{700, 2, 12}, {500, 1, 3}, {400, 7, 6}, {500, 40, 9}, {60, 2000, 3}, {90, 2, 70}}) {
    CAPTURE(dimensions);
    const blobs set{count, dimensions, groups, 3};
    const clustering fit = hscm{{.clusters = groups, .effort = 0.3}}.fit(exec, set.points.view());
    CHECK(fit.objective <= set.planted);
    CHECK(fit.occupied == groups);
    check_consistent(exec, set.points, fit);
  }
  const blobs sampled{140'000, 2, 4, 5};
  CHECK(hscm{{.clusters = 4, .effort = 0.1}}.fit(exec, sampled.points.view()).objective <= sampled.planted);
}

/// A normal cloud, and far points at three scales that should each get a centre. Past 2¹⁷ points it is sampled.
/// Each costs a hundred times the cloud, so that seeding alone finds them all if the sample holds them.
struct far_points {
  static constexpr std::size_t far = 9;

  matrix<double> points;
  std::vector<double> weights;
  double cloud = 0;  ///< The objective of the others about the origin

  far_points(std::size_t count, std::size_t dimensions, bool is_weighted)
      : points{blobs{count, dimensions, 1, 7, 0}.points}, weights(is_weighted ? count : 0) {
    for (std::size_t point = 0; point < count; ++point) {
      if (is_weighted) weights[point] = static_cast<double>(1 + point % 3);
      if (const std::size_t number = point / 1009; point % 1009 == 5 && number < far) {
        points(point, number % dimensions) = std::pow(20, number % 3) * static_cast<double>(30'000 + 27'000 * number);
      } else {
        cloud += (is_weighted ? weights[point] : 1) * squared_gap(points.row(point), std::vector<double>(dimensions));
      }
    }
  }
};

template <class Executor>
void check_far_points(Executor& exec, std::size_t most_points) {
  for (const auto& [count, dimensions] : {std::pair{10'000U, 2U}, {10'000, 8}, {300'000, 2}, {200'000, 17}}) {
    for (std::uint64_t seed = 0; seed < 2 && count <= most_points; ++seed) {
      CAPTURE(count);
      CAPTURE(seed);
      const far_points set{count, dimensions, seed == 1};
      const hscm method{{.clusters = far_points::far + 1, .effort = 0, .seed = seed}};
      CHECK(method.fit(exec, set.points.view(), {.weights = set.weights}).objective <= set.cloud);
    }
  }
}

/// Counts the smoothed descents, and slows each evaluation until a time limit must fall inside one.
struct slow_lbfgs {
  std::atomic<int>* evaluations;
  std::chrono::milliseconds delay{};

  template <differentiable Function>
  minimum minimize(Function&& f, std::span<double> x, const stop_rule& rule) const {
    const auto slowly = [&, this](std::span<const double> at, std::span<double> gradient) {
      ++*evaluations;
      std::this_thread::sleep_for(delay);
      return f(at, gradient);
    };
    return lbfgs{}.minimize(slowly, x, rule);
  }
};

template <class Executor>
void check_time_limit(Executor& exec) {
  const blobs set{3000, 2, 1, 1, 0};
  const hscm predictor{{}};
  for (const hscm_method method : {hscm_method::search, hscm_method::paper}) {
    for (const int limit : {0, 100}) {
      std::atomic<int> evaluations = 0;
      const clustering fit =
          hscm{{.clusters = 300, .method = method, .effort = 1e9, .time_limit = std::chrono::milliseconds{limit}},
               slow_lbfgs{&evaluations, std::chrono::milliseconds{limit}}}
              .fit(exec, set.points.view());
      CHECK(fit.stop == hscm_stop::time_limit);
      CHECK(evaluations <= static_cast<int>(exec.lanes()));
      CHECK(predictor.predict(exec, fit.centres.view(), set.points.view()) == fit.labels);
      CHECK((method == hscm_method::paper || fit.occupied == 300));
      double objective = 0;
      for (std::size_t point = 0; point < fit.labels.size(); ++point)
        objective += squared_gap(set.points.row(point), fit.centres.row(fit.labels[point]));
      CHECK(fit.objective == doctest::Approx(objective).epsilon(1e-12));
    }
  }
}

/// With many small clusters in the plane, one smoothed descent ends lower than Lloyd's and Hartigan's steps do.
template <class Executor>
void check_smoothing_pays(Executor& exec) {
  const blobs set{1000, 2, 1, 3, 0};
  const auto total = [&](bool smooth) {
    double sum = 0;
    for (std::uint64_t seed = 0; seed < 4; ++seed)
      sum += hscm{{.clusters = 50, .effort = 0, .seed = seed, .smooth = smooth}}.fit(exec, set.points.view()).objective;
    return sum;
  };
  CHECK(total(true) < 0.99 * total(false));
}

template <class Executor>
void check_stopping(Executor& exec) {
  const blobs set{900, 2, 1, 1, 0};
  std::vector<double> seen;
  const auto thrice = [&](const hscm_progress& state) { return seen.push_back(state.objective), seen.size() < 3; };
  const clustering cancelled = hscm{{.clusters = 20}}.fit(exec, set.points.view(), {.on_progress = thrice});
  CHECK(cancelled.stop == hscm_stop::cancelled);
  CHECK(seen.size() == 3);
  CHECK(cancelled.objective <= seen.back() * (1 + 1e-6));
  CHECK(
      hscm{{.clusters = 20, .effort = 1e9, .time_limit = std::chrono::seconds{0}}}.fit(exec, set.points.view()).stop ==
      hscm_stop::time_limit);
  CHECK(hscm{{.clusters = 20, .effort = 0}}.fit(exec, set.points.view()).work.moves == 0);
}

/// The objective, and the sums beside it, of one pass.
inline std::vector<double> evaluate(detail::objective_function& f, const matrix<double>& centres,
                                    const detail::smoothing<double>& shape) {
  std::vector<double> values(centres.rows() * (centres.columns() + 1) + 1);
  values.back() = f.pass({centres.values().data(), static_cast<std::uint32_t>(centres.rows()), values.data(), shape});
  return values;
}

template <class Executor>
void check_gradient(Executor& exec) {
  const blobs set{200, 3, 5, 2, 1.5};
  const auto place = detail::backend_maker_for(exec)(detail::point_source{set.points.view()}, {});
  const auto f = place->all_points(detail::frame{3});
  for (detail::smoothing<double> shape :
       {detail::published_smoothing(0.3, 1.2, 0.05), detail::truncated_smoothing(0.4)}) {
    shape.tolerance = 1e-12;
    const std::vector<double> here = evaluate(*f, set.centres, shape);
    for (std::size_t at = 0; at < set.centres.values().size(); ++at) {
      constexpr double step = 1e-5;
      const auto value_after = [&](double change) {
        matrix<double> moved = set.centres;
        moved.values()[at] += change;
        return evaluate(*f, moved, shape).back();
      };
      REQUIRE(2 * here[at + at / 3] ==
              doctest::Approx((value_after(step) - value_after(-step)) / (2 * step)).epsilon(1e-6));
    }
  }
}

}  // namespace hyperlz::test
