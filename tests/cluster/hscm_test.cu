#include <hyperlz/cluster/detail/search/block_solver.cuh>
#include <hyperlz/cluster/hscm.cuh>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/exec/distributed.hpp>

#include "hscm_cases.hpp"
#include "support/thread_ranks.hpp"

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
    const auto device = detail::backend_maker_for(exec)(source, {});
    const auto on_device = device->all_points(detail::frame{dimensions});
    const auto on_host = detail::make_host_objective({}, source, {}, detail::frame{dimensions});
    for (const auto& shape : {detail::smoothing<double>{}, detail::published_smoothing(0.1, 0.4, 0.001)}) {
      const std::vector<double> actual = evaluate(*on_device, set.centres, shape);
      const std::vector<double> expected = evaluate(*on_host, set.centres, shape);
      for (std::size_t at = 0; at < expected.size(); ++at) REQUIRE(actual[at] == doctest::Approx(expected[at]));
    }
    CHECK(detail::two_nearest{*on_device, set.centres}.second == detail::two_nearest{*on_host, set.centres}.second);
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

TEST_CASE("a device view leaves the same results in device memory") {
  gpu::device_set exec{{0, 0}};
  for (const std::size_t dimensions : {2U, 200U}) {
    const blobs set{400, dimensions, 5, 4, 0.5};
    const gpu::device_matrix<double> points{exec, set.points.values(), dimensions};
    const hscm method{{.clusters = 9, .effort = 0.1}};
    const clustering expected = method.fit(exec, set.points.view());
    const gpu::clustering fit = method.fit(exec, points.view());
    CHECK(fit.objective == expected.objective);
    CHECK(fit.centres.to_host() == expected.centres);
    CHECK(std::ranges::equal(fit.labels.to_host().values(), expected.labels));
    CHECK(method.predict(exec, fit.centres.view(), points.view()).to_host() == fit.labels.to_host());
    CHECK(method.transform(exec, fit.centres.view(), points.view()).to_host() ==
          method.transform(exec, expected.centres.view(), set.points.view()));

    const gpu::clustering late = hscm{{.clusters = 9, .time_limit = std::chrono::seconds{0}}}.fit(exec, points.view());
    CHECK(late.occupied == 9);
    CHECK(method.predict(exec, late.centres.view(), points.view()).to_host() == late.labels.to_host());

    on_ranks(2, [&](const communicator& peers) {
      distributed<gpu::device_set> own{peers, std::vector{0}, 1U};
      const gpu::clustering shared = method.fit(own, points.view());
      CHECK(shared.labels.to_host() == fit.labels.to_host());
      CHECK(method.predict(own, shared.centres.view(), points.view()).to_host() == fit.labels.to_host());
    });
  }
}

/// Counts the calls that run inside a kernel.
struct watched_lbfgs : lbfgs {
  unsigned* in_kernel = nullptr;

  __host__ __device__ minimum minimize_in(loop_ops auto loops, const auto& f, double* x, std::size_t size,
                                          const stop_rule& rule, double* workspace) const {
#ifdef __CUDA_ARCH__
    if (threadIdx.x == 0) atomicAdd(in_kernel, 1);
#endif
    return lbfgs::minimize_in(loops, f, x, size, rule, workspace);
  }
};

TEST_CASE("a policy of the user's own runs in the batched kernel, as lbfgs does") {
  gpu::device_set exec{{0}};
  const blobs set{500, 2, 1, 3, 0};
  gpu::device_matrix<unsigned> calls{exec, std::array{0U}};
  CHECK(hscm{{.clusters = 9}, watched_lbfgs{{}, calls.data()}}.fit(exec, set.points.view()).objective ==
        doctest::Approx(hscm{{.clusters = 9}}.fit(exec, set.points.view()).objective));
  CHECK(calls.to_host()(0, 0) > 100);
  CHECK_THROWS_AS(static_cast<void>(hscm{{.clusters = 9}, lbfgs{.history = 0}}.fit(exec, set.points.view())),
                  input_error);
}

TEST_CASE("every kernel of the clustering, briefly") {
  gpu::device_set exec{{0}};
  for (const std::size_t dimensions : {2U, 17U}) {
    const blobs set{600, dimensions, 3, 1};
    const detail::weighted_points weighted{set.points, std::vector<double>(600, 1)};
    const detail::layered_set layers{
        std::make_shared<detail::bundled_set>(detail::kd_sorter{weighted, 4}.sorted({}), true), 1, 3};
    detail::candidate trial{set.centres, {.tau = 8, .rounds = 2, .lloyd_steps = 3}};
    const gpu::device_ref devices{exec};
    detail::block_solver{devices, layers, detail::make_batch_kernel(lbfgs{})}.descend(std::array{&trial});
    CHECK(trial.objective <= set.planted);
    const clustering fit = hscm{{.clusters = 3, .effort = 0}, bfgs{}}.fit(exec, set.points.view());
    CHECK(fit.objective == doctest::Approx(trial.objective).epsilon(1e-5));
  }
}
