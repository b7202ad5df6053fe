#include <hyperlz/cluster/detail/anneal/membership.hpp>
#include <hyperlz/exec/distributed.hpp>
#include <hyperlz/exec/thread_pool.hpp>

#include "anneal_cases.hpp"
#include "support/instructions.hpp"
#include "support/thread_ranks.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("every set of instructions shortlists and tallies as plain loops do") {
  const serial exec;
  for (unsigned level = 0; level < 3; ++level) {
    const instructions_at_most lowered{level};
    check_narrow_labels(exec, 70, 45, 301);
    check_narrow_labels(exec, 16'500, 5, 21);
    check_pass(exec, 37, 21);
  }
}

TEST_CASE("float16 has IEEE's values") {
  const auto value = [](std::uint16_t bits) { return static_cast<float>(float16{bits}); };
  CHECK(value(0x3c00) == 1);
  CHECK(value(0xfbff) == -65504);
  CHECK(value(0x0001) == 0x1p-24F);
  CHECK(value(0x03ff) == 0x1p-14F - 0x1p-24F);
  CHECK(value(0x7c00) == HUGE_VALF);
  CHECK(std::isnan(value(0x7e01)));
  CHECK(static_cast<float>(bfloat16{0xc020}) == -2.5F);
}

TEST_CASE("shares fall linearly with the cost, and add up to the weight") {
  std::vector<detail::cluster_state> states(4, {.mass = 3, .mean_gap = 1});
  const detail::centre_state state{.clusters = 4, .states = states.data()};
  const detail::shortlist list{{5, 5.5F, 5.75F, 9}, {0, 1, 2, 3}};
  // The costs are 10, 11, 11.5 and 18, and at τ = 4 the shares reach 0 at 12⅙.
  const detail::membership point = detail::share_point(list, 24, nullptr, state, {.smoothing = 4});
  for (std::size_t at = 0; const double mass : {13, 7, 4, 0}) CHECK(point.masses[at++] == doctest::Approx(mass));
  CHECK(point.loss == 1);
  // Without its own pull, the first centre is farther than the second: 10 × 3/2 against 11 × 3/4.
  const detail::membership before{{0, 1, 2, 3}, {1, 0, 0, 0}, 1, 0, 0};
  CHECK(detail::share_point(list, 1, &before, state, {.recalls = true}).masses[1] == doctest::Approx(1));
}

TEST_CASE("annealing on the CPU") {
  thread_pool exec{3};
  SUBCASE("spherical") { check_spherical(exec); }
  SUBCASE("edges") { check_annealed_edges(exec); }
#ifdef NDEBUG
  SUBCASE("planted groups are found") { check_annealed_groups(exec); }
  SUBCASE("tight groups") { check_tight_groups(exec); }
  SUBCASE("far points") { check_annealed_far_points(exec); }
  SUBCASE("float16") { check_halves<float16>(exec); }
  SUBCASE("bfloat16") { check_halves<bfloat16>(exec); }
#endif
}

TEST_CASE("annealing gives the same result on any number of threads and ranks") {
  const blobs set{3000, 16, 1, 2, 0};
  const hscm method{{.clusters = 9, .effort = brief_effort, .spherical = true}};
  const clustering alone = method.fit(serial{}, set.points.view());
  CHECK(method.fit(thread_pool{5}, set.points.view()).centres == alone.centres);
  const blobs wide{700, 64, 1, 2, 0};
  const clustering shortlisted = method.fit(serial{}, wide.points.view());
  on_ranks(3, [&](const communicator& peers) {
    distributed<thread_pool> own{peers, 2U};
    CHECK(method.fit(own, set.points.view()).centres == alone.centres);
    const clustering shared = method.fit(own, wide.points.view());
    CHECK(shared.labels == shortlisted.labels);
    CHECK(shared.objective == shortlisted.objective);
  });
}

#ifdef NDEBUG
TEST_CASE("smoothing, more effort and the policy's steps each lower the annealed objective") {
  const serial exec;
  const blobs set{12'000, 4, 1, 5, 0};
  const auto objective = [&](hscm_options options) {
    options.clusters = 360;
    return anneal(exec, set.points.view(), options).objective;
  };
  const double usual = objective({.effort = 0.2});
  CHECK(usual < 0.998 * objective({.effort = 0.2, .smooth = false}));
  CHECK(objective({.effort = 1.5}) < objective({.effort = 1}));
  CHECK(objective({.effort = 0.2, .overshoot = false}) < usual);
}
#endif
