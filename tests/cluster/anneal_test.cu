#include <hyperlz/cluster/hscm.cuh>
#include <hyperlz/exec/distributed.hpp>

#include "anneal_cases.hpp"
#include "support/thread_ranks.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("every kernel of annealing, briefly") {
  gpu::device_set exec{{0, 0}};
  check_narrow_labels(exec, 300, 45, 1301);
  check_narrow_labels(exec, 40, 300, 130);
  check_narrow_labels(exec, 8300, 5, 21);
  check_pass(exec, 37, 21);
  check_pass(exec, 150, 270);
  check_spherical(exec);
}

TEST_CASE("annealing on the GPU") {
  gpu::device_set exec{{0}};
  SUBCASE("edges") { check_annealed_edges(exec); }
  SUBCASE("planted groups are found") { check_annealed_groups(exec); }
  SUBCASE("tight groups") { check_tight_groups(exec); }
  SUBCASE("far points") { check_annealed_far_points(exec); }
  SUBCASE("float16") { check_halves<float16>(exec); }
  SUBCASE("bfloat16") { check_halves<bfloat16>(exec); }
}

TEST_CASE("annealing gives the same result on any number of GPUs and ranks, and with streamed points") {
  const blobs set{9000, 64, 1, 2, 0};
  std::vector<double> weights(9000, 1);
  weights[8999] = 50;
  const hscm method{{.clusters = 9, .effort = brief_effort, .spherical = true}};
  const auto fit_on = [&](auto&& exec) { return method.fit(exec, set.points.view(), {.weights = weights}); };
  const clustering alone = fit_on(gpu::device_set{{0}});
  CHECK(fit_on(gpu::device_set{{0, 0, 0}}).centres == alone.centres);
  on_ranks(2, [&](const communicator& peers) {
    CHECK(fit_on(distributed<gpu::device_set>{peers, std::vector{0}, 1U}).labels == alone.labels);
  });

  // The host measures the lengths of streamed points and rounds otherwise, so these are not spherical.
  const blobs large{70'000, 64, 1, 2, 0};
  weights.resize(70'000, 2);
  const hscm_options options{.clusters = 32, .effort = 0};
  gpu::device_set roomy{{0}};
  gpu::device_set tight{{0}, 0, 64U << 20};
  const clustering streamed = hscm{options}.fit(tight, large.points.view(), {.weights = weights});
  const clustering resident = hscm{options}.fit(roomy, large.points.view(), {.weights = weights});
  CHECK(streamed.centres == resident.centres);
  CHECK(streamed.labels == resident.labels);
  CHECK_THROWS_AS(static_cast<void>(hscm{{.clusters = 30'000}}.fit(tight, large.points.view())), limit_error);
}
