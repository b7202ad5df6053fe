#include <hyperlz/cluster/hscm.cuh>
#include <hyperlz/core/memory.hpp>

#include "hscm_cases.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("clustering on the GPU") {
  gpu::device_set exec{{0}};
  SUBCASE("small instances reach the optimum") { check_against_enumeration(exec, 6); }
  SUBCASE("inputs that have broken other tools") { check_hard_inputs(exec); }
  SUBCASE("large counts") { check_large_counts(exec, 1); }
  SUBCASE("planted groups are found") { check_planted(exec); }
  SUBCASE("far points") { check_far_points(exec, unlimited); }
  SUBCASE("the time limit falls inside a descent") { check_time_limit(exec); }
  SUBCASE("smoothing pays") { check_smoothing_pays(exec); }
  SUBCASE("stopping") { check_stopping(exec); }
  SUBCASE("the gradient matches finite differences") { check_gradient(exec); }
}

TEST_CASE("a pass on the GPU matches the CPU's") {
  gpu::device_set exec{{0}};
  for (const std::size_t dimensions : {1U, 5U, 16U, 37U}) {
    const blobs set{333, dimensions, 150, 6, 1};
    const detail::point_source source{set.points.view()};
    detail::device_backend<gpu::device_set> device{exec, source, {}, lbfgs{}};
    detail::host_backend host{exec.host(), source, {}, lbfgs{}};
    const auto on_device = device.all_points(detail::frame{dimensions});
    const auto on_host = host.all_points(detail::frame{dimensions});
    for (const auto& shape : {detail::smoothing<double>{}, detail::published_smoothing(0.1, 0.4, 0.001)}) {
      const std::vector<double> actual = evaluate(*on_device, set.centres, shape);
      const std::vector<double> expected = evaluate(*on_host, set.centres, shape);
      for (std::size_t at = 0; at < expected.size(); ++at) REQUIRE(actual[at] == doctest::Approx(expected[at]));
    }
    CHECK(detail::two_nearest{*on_device, set.centres}.second == detail::two_nearest{*on_host, set.centres}.second);
  }
}

TEST_CASE("half precision decides no label that it could get wrong") {
  gpu::device_set exec{{0, 0}};
  constexpr std::size_t dimensions = 45;
  detail::random_stream random{5};
  for (const double offset : {0.0, 1e9}) {
    CAPTURE(offset);
    // Pairs of centres are from equal to well apart. Points lie between two, or up to far outside them all.
    matrix<double> centres{2400, dimensions};
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      const double apart = centre % 50 == 1 ? 0 : random.log_uniform(1e-7, 1);
      for (std::size_t at = 0; at < dimensions; ++at)
        centres(centre, at) =
            centre % 2 == 0 ? offset + random.uniform() : centres(centre - 1, at) + apart * random.uniform();
    }
    matrix<double> points{80'001, dimensions};
    for (std::size_t point = 0; point < points.rows(); ++point) {
      const std::size_t from = random.below(centres.rows());
      const std::size_t to = random.below(centres.rows());
      const double share = 0.5 - random.log_uniform(1e-6, 0.5);
      const double noise = random.log_uniform(1e-6, point % 100 == 0 ? 1e6 : 1);
      for (std::size_t at = 0; at < dimensions; ++at)
        points(point, at) = std::lerp(centres(from, at), centres(to, at), share) + noise * (random.uniform() - 0.5);
    }
    const hscm method{{}};
    const std::vector<std::uint32_t> labels = method.predict(exec, centres.view(), points.view());
    // Too few points for the tensor cores, so these have the same arithmetic without them.
    for (std::size_t first = 0; first < points.rows(); first += 26'667) {
      const auto some = method.predict(exec, centres.view(), points.view().block(first, 0, 26'667, dimensions));
      CHECK(std::ranges::equal(some, std::span{labels}.subspan(first, some.size())));
    }
  }
}

TEST_CASE("a seed repeats on the GPU, wherever the points are and however many devices there are") {
  gpu::device_set one{{0}};
  gpu::device_set three{{0, 0, 0}};
  for (const std::size_t dimensions : {2U, 200U}) {
    const blobs set{400, dimensions, 1, 4, 0};
    const gpu::device_buffer<double> resident{one.queue(0), set.points.values()};
    one.queue(0).wait();
    const hscm method{{.clusters = 9, .effort = 0.2}};
    const clustering first = method.fit(one, set.points.view());
    CHECK(method.fit(one, matrix_view{resident.data(), 400, dimensions}).centres == first.centres);
    CHECK(method.fit(three, set.points.view()).centres == first.centres);
  }
}

TEST_CASE("other policies and the paper's method run on the GPU") {
  gpu::device_set exec{{0}};
  const blobs set{300, 2, 4, 1};
  CHECK(hscm{{.clusters = 4, .effort = 0.2}, bfgs{}}.fit(exec, set.points.view()).objective <= set.planted);
  const hscm paper{{.clusters = 4, .method = hscm_method::paper}};
  CHECK(paper.fit(exec, set.points.view()).objective ==
        doctest::Approx(paper.fit(serial{}, set.points.view()).objective));
}

TEST_CASE("every kernel of the clustering, briefly") {
  gpu::device_set exec{{0}};
  for (const std::size_t dimensions : {2U, 17U}) {
    const blobs set{600, dimensions, 3, 1};
    const detail::weighted_points weighted{set.points, std::vector<double>(600, 1)};
    const detail::layered_set layers{
        std::make_shared<detail::bundled_set>(detail::kd_sorter{weighted, 4}.sorted({}), true), 1, 3};
    detail::candidate trial{set.centres, {.tau = 8, .rounds = 2, .lloyd_steps = 3}};
    detail::block_solver<gpu::device_set>{exec, layers, lbfgs{}}.descend(std::array{&trial});
    CHECK(trial.objective <= set.planted);
    const clustering fit = hscm{{.clusters = 3, .effort = 0}, bfgs{}}.fit(exec, set.points.view());
    CHECK(fit.objective == doctest::Approx(trial.objective).epsilon(1e-5));
  }
}
