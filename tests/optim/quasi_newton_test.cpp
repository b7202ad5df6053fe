#include <doctest/doctest.h>

#include <cmath>
#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/optim/bfgs.hpp>
#include <hyperlz/optim/lbfgs.hpp>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "support/points.hpp"

#ifdef HYPERLZ_HAS_LIBLBFGS
#include <hyperlz/optim/liblbfgs.hpp>
#endif
#ifdef HYPERLZ_HAS_GSL
#include <hyperlz/optim/gsl_bfgs.hpp>
#endif

using namespace hyperlz;

static_assert(batched_quasi_newton<hyperlz::lbfgs> && !batched_quasi_newton<bfgs>);

using point = std::span<const double>;

namespace {

double rosenbrock(point x, std::span<double> gradient) {
  const double bend = x[1] - x[0] * x[0];
  gradient[0] = -400 * x[0] * bend - 2 * (1 - x[0]);
  gradient[1] = 200 * bend;
  return 100 * bend * bend + (1 - x[0]) * (1 - x[0]);
}

double stretched_bowl(point x, std::span<double> gradient) {
  double value = 7;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto steepness = static_cast<double>(1 + i * i);
    gradient[i] = 2 * steepness * (x[i] - 3);
    value += steepness * (x[i] - 3) * (x[i] - 3);
  }
  return value;
}

}  // namespace

TEST_CASE_TEMPLATE_DEFINE("a quasi-Newton policy", Optimizer, policy) {
  static_assert(quasi_newton<Optimizer>);
  const Optimizer optimizer;
  std::vector<double> x{-1.2, 1};
  std::vector<double> gradient(2);

  SUBCASE("solves Rosenbrock's valley, and counts its evaluations") {
    std::size_t calls = 0;
    const minimum found =
        optimizer.minimize([&](point at, std::span<double> slope) { return ++calls, rosenbrock(at, slope); }, x, {});
    CHECK(std::hypot(x[0] - 1, x[1] - 1) < 1e-5);
    CHECK(found.value == rosenbrock(x, gradient));
    CHECK(found.evaluations == calls);
  }
  SUBCASE("solves an ill-conditioned bowl") {
    x.assign(30, 0);
    CHECK(optimizer.minimize(stretched_bowl, x, {}).value == doctest::Approx(7).epsilon(1e-8));
  }
  SUBCASE("stays at a minimum") {
    x = {1, 1};
    CHECK(optimizer.minimize(rosenbrock, x, {}).stop == minimizer_stop::converged);
    CHECK(x == std::vector<double>{1, 1});
  }
  SUBCASE("keeps to its limit") {
    const minimum found = optimizer.minimize(rosenbrock, x, {.max_iterations = 3});
    CHECK(found.stop == minimizer_stop::iteration_limit);
    CHECK(found.value == rosenbrock(x, gradient));
  }
  SUBCASE("stalls, at its best point, on a gradient that lies") {
    const auto liar = [](point at, std::span<double> slope) { return slope[0] = slope[1] = 1, -at[0] - at[1]; };
    const minimum found = optimizer.minimize(liar, x, {});
    CHECK(found.stop == minimizer_stop::stalled);
    CHECK(found.value == liar(x, gradient));
  }
  SUBCASE("lets exceptions through") {
    int calls = 0;
    const auto failing = [&](point at, std::span<double> slope) {
      return ++calls < 4 ? rosenbrock(at, slope) : throw std::runtime_error{"no"};
    };
    CHECK_THROWS_WITH(optimizer.minimize(failing, x, {}), "no");
  }
  SUBCASE("serves both clustering methods") {
    const test::blobs set{600, 2, 5, 1};
    for (const hscm_method method : {hscm_method::search, hscm_method::paper}) {
      CHECK(hscm{{.clusters = 5, .method = method}, optimizer}.fit(serial{}, set.points.view()).objective <=
            set.planted);
    }
  }
}

TEST_CASE_TEMPLATE_INVOKE(policy, hyperlz::lbfgs, bfgs);
#ifdef HYPERLZ_HAS_LIBLBFGS
TEST_CASE_TEMPLATE_INVOKE(policy, liblbfgs);
#endif
#ifdef HYPERLZ_HAS_GSL
TEST_CASE_TEMPLATE_INVOKE(policy, gsl_bfgs);
#endif

TEST_CASE("the line search backs away from values that are not finite") {
  std::vector<double> x{0.1};
  const auto barrier = [](point at, std::span<double> slope) {
    return slope[0] = 100 - 1 / at[0], 100 * at[0] - std::log(at[0]);
  };
  hyperlz::lbfgs{}.minimize(barrier, x);
  CHECK(x[0] == doctest::Approx(0.01));
  CHECK_THROWS_AS(hyperlz::lbfgs{.history = 0}.minimize(barrier, x), input_error);
}
