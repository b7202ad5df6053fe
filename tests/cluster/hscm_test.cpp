#include <hyperlz/core/memory.hpp>
#include <hyperlz/exec/distributed.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/simd/simd_ops.hpp>

#include "hscm_cases.hpp"
#include "support/instructions.hpp"
#include "support/thread_ranks.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("clustering on the CPU") {
  thread_pool exec{3};
  SUBCASE("small instances reach the optimum") { check_against_enumeration(exec, 24); }
  SUBCASE("inputs that have broken other tools") { check_hard_inputs(exec); }
#ifdef NDEBUG
  SUBCASE("large counts") { check_large_counts(exec, 1); }
  SUBCASE("far points") { check_far_points(exec, unlimited); }
#else
  SUBCASE("large counts") { check_large_counts(exec, 64); }
  SUBCASE("far points") { check_far_points(exec, 10'000); }
#endif
  SUBCASE("planted groups are found") { check_planted(exec); }
  SUBCASE("the time limit falls inside a descent") { check_time_limit(exec); }
  SUBCASE("smoothing pays") { check_smoothing_pays(exec); }
  SUBCASE("stopping") { check_stopping(exec); }
  SUBCASE("the gradient matches finite differences") { check_gradient(exec); }
}

TEST_CASE_TEMPLATE("the root matches bisection", Ops, detail::simd_ops<double, 16>) {
  const std::array<double, 4> gaps{0, 0.1, 0.35, 9};
  std::array<double, 4 * Ops::width> thetas{};
  std::array<double, 4 * Ops::width> slopes{};
  for (std::size_t at = 0; at < thetas.size(); ++at)
    thetas[at] = 0.01 + gaps[at / Ops::width] * static_cast<double>(at % Ops::width);
  for (detail::smoothing<double> shape :
       {detail::published_smoothing(0.5, 0.1, 0.01), detail::truncated_smoothing(0.5)}) {
    shape.tolerance = 1e-12;
    const auto phi = [&](double y) {
      const auto whole = [&](double at) { return (at + std::hypot(at, shape.tau)) / 2; };
      if (shape.offset == 0) return whole(y);
      const double cut = -2 * shape.tau;
      return y < cut ? 0 : whole(y) - whole(cut) - (1 + cut / std::hypot(cut, shape.tau)) / 2 * (y - cut);
    };
    CHECK(phi(shape.lone_root) == doctest::Approx(shape.epsilon));
    const auto root = detail::solve_root<Ops>(shape, typename Ops::packet{0.01}, thetas.data(), 4, slopes.data());
    for (std::uint32_t element = 0; element < Ops::width; ++element) {
      double low = -100;
      double high = 100;
      for (int round = 0; round < 60; ++round) {
        double total = 0;
        for (const double gap : gaps) total += phi((low + high) / 2 - gap * element);
        (total < shape.epsilon ? low : high) = (low + high) / 2;
      }
      CHECK(Ops::element(root.above_nearest, element) == doctest::Approx(low).epsilon(1e-9));
    }
  }
}

TEST_CASE("boxes drop no centre that counts") {
  const blobs set{2000, 2, 150, 8};
  const detail::weighted_points sorted = detail::kd_sorter{{set.points, std::vector<double>(2000, 1)}, 16}.sorted({});
  const detail::bundled_set bundles{sorted, false};
  const auto plain = detail::make_host_objective({}, sorted.source(), {}, detail::frame{2});
  for (const auto& shape : {detail::smoothing<double>{}, detail::truncated_smoothing(0.7)}) {
    const std::vector<double> expected = evaluate(*plain, set.centres, shape);
    const std::vector<double> actual = evaluate(*bundles.objective_on({}), set.centres, shape);
    for (std::size_t at = 0; at < expected.size(); ++at) REQUIRE(actual[at] == doctest::Approx(expected[at]));
  }
  const detail::two_nearest boxed{*bundles.objective_on({}), set.centres};
  CHECK(boxed.second == detail::two_nearest{*plain, set.centres}.second);
}

TEST_CASE("no leaf's mean lies in the gap between groups") {
  matrix<double> points{1000, 1};
  for (std::size_t row = 0; row < points.rows(); ++row)
    points(row, 0) = static_cast<double>(row < 501 ? row : row + 9000);
  const detail::weighted_points means = detail::merge_leaves({points, std::vector<double>(1000, 1)}, 16).means;
  CHECK(means.size() == 64);
  CHECK(std::accumulate(means.weights.begin(), means.weights.end(), 0.0) == 1000);
  for (const double mean : means.points.values()) CHECK((mean <= 500 || mean >= 9501));
}

TEST_CASE("only a smoothed pass takes a coarser layer, and gives nearly the same objective for less work") {
  const blobs set{4000, 2, 6, 3, 2};
  const auto sorted = std::make_shared<detail::bundled_set>(
      detail::kd_sorter{{set.points, std::vector<double>(4000, 1)}, detail::objective_tuning::layer_ratio}.sorted({}),
      true);
  const detail::layered_set layers{sorted, 1, 6};
  REQUIRE(layers.terms().size() == detail::objective_tuning::most_layers);
  CHECK(evaluate(*layers.objective_on({}), set.centres, {}) == evaluate(*sorted->objective_on({}), set.centres, {}));
  for (const detail::layer_terms& terms : layers.terms().subspan(1)) {
    const auto shape = detail::truncated_smoothing(1.01 * terms.least_tau);
    const auto coarse = layers.objective_on({});
    const auto fine = sorted->objective_on({});
    CHECK(evaluate(*coarse, set.centres, shape).back() / evaluate(*fine, set.centres, shape).back() ==
          doctest::Approx(1).epsilon(0.01));
    CHECK(2 * coarse->work < fine->work);
  }
}

TEST_CASE("every set of instructions gives the same pass") {
  const blobs set{2000, 3, 150, 8};
  const detail::bundled_set bundles{detail::kd_sorter{{set.points, std::vector<double>(2000, 1)}, 16}.sorted({}), true};
  for (const auto& shape : {detail::smoothing<double>{}, detail::truncated_smoothing(0.7)}) {
    const std::vector<double> expected = evaluate(*bundles.objective_on({}), set.centres, shape);
    for (const unsigned level : {0U, 1U}) {
      const instructions_at_most limit{level};
      const std::vector<double> actual = evaluate(*bundles.objective_on({}), set.centres, shape);
      for (std::size_t at = 0; at < expected.size(); ++at)
        REQUIRE(actual[at] == doctest::Approx(expected[at]).epsilon(1e-3));
    }
  }
}

TEST_CASE("a seed gives the same result on any number of threads") {
  const std::array<double, 8> corners{0, 0, 0, 1, 1, 0, 1, 1};
  const blobs flat{1500, 2, 1, 4, 0};
  const blobs deep{4000, 24, 3, 4, 0.3};
#ifdef NDEBUG
  const double effort = 0.2;
#else
  const double effort = 0.04;
#endif
  for (const auto& [points, clusters] :
       {std::pair{matrix_view{corners.data(), 4, 2}, 2U}, {flat.points.view(), 14U}, {deep.points.view(), 12U}}) {
    const hscm method{{.clusters = clusters, .effort = effort, .seed = 9}};
    const clustering alone = method.fit(serial{}, points);
    for (const std::size_t threads : {2U, 7U}) {
      const clustering shared = method.fit(thread_pool{threads}, points);
      CHECK(shared.centres == alone.centres);
      CHECK(shared.labels == alone.labels);
      CHECK(shared.work.passes == alone.work.passes);
    }
  }
}

TEST_CASE("a view may have a stride") {
  const std::array<float, 8> padded{0, 99, 1, 99, 10, -99, 11, 0};
  CHECK(hscm{{.clusters = 2}}.fit(serial{}, matrix_view{padded.data(), 4, 1, 2}).objective == 1);
}

TEST_CASE("ranks round as their oldest does, and only while they fit") {
  const blobs set{6000, 24, 3, 4, 0.3};
  const hscm method{{.clusters = 12, .effort = 0.05}};
  const matrix<double> expected = [&] {
    const instructions_at_most oldest{0};
    return method.fit(serial{}, set.points.view()).centres;
  }();
  on_ranks(2, [&](const communicator& peers) {
    const instructions_at_most own{peers.rank() == 0 ? 0U : 2U};
    const detail::instruction_set before = detail::instructions_in_use();
    CHECK(method.fit(distributed<thread_pool>{peers, 2U}, set.points.view()).centres == expected);
    CHECK(detail::instructions_in_use() == before);
  });
}

TEST_CASE("the search's moves are smoothed too") {
  const blobs set{500, 2, 1, 3, 0};
  const auto evaluations_at = [&](double effort) {
    std::atomic<int> evaluations = 0;
    static_cast<void>(
        hscm{{.clusters = 9, .effort = effort}, slow_lbfgs{&evaluations}}.fit(serial{}, set.points.view()));
    return evaluations.load();
  };
  CHECK(evaluations_at(1) > 10 * evaluations_at(0));
}

TEST_CASE("an empty cluster is filled without a whole pass, to the labels of one") {
  const blobs set{300, 3, 4, 1};
  const auto f = detail::make_host_objective({}, detail::point_source{set.points.view()}, {}, detail::frame{3});
  matrix<double> centres{7, 3, 1e6};
  std::ranges::copy(set.centres.values(), &centres(2, 0));
  detail::assignment seen{*f, centres};
  REQUIRE(detail::fill_empty_clusters(*f, centres, seen));
  const detail::assignment again{*f, centres};
  CHECK(seen.nearest == again.nearest);
  CHECK(seen.objective == doctest::Approx(again.objective));
  CHECK(seen.mass_of(6) == again.mass_of(6));
}
