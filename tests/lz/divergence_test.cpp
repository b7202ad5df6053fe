#include <doctest/doctest.h>

#include <cmath>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/divergence.hpp>
#include <random>
#include <string>
#include <vector>

using namespace hyperlz;

namespace {

/// Changes exactly that share of the sites, at random.
std::string mutated(std::string bases, double share, std::mt19937& random) {
  auto left = static_cast<std::size_t>(std::lround(share * static_cast<double>(bases.size())));
  for (std::size_t at = 0; at < bases.size(); ++at) {
    if (random() % (bases.size() - at) >= left) continue;
    bases[at] = static_cast<char>((static_cast<unsigned>(bases[at]) + 1 + random() % 3) % 4);
    --left;
  }
  return bases;
}

std::string random_bases(std::size_t length, std::mt19937& random) {
  std::string bases(length, 0);
  for (char& base : bases) base = static_cast<char>(random() % 4);
  return bases;
}

template <bool NeedsYx>
struct both_lengths {
  static constexpr bool needs_yx = NeedsYx;
  double operator()(const pair_complexity& c) const { return 10 * c.x_length + c.y_length; }
};

}  // namespace

TEST_CASE("divergence is within a tenth of the truth, and a fragment is as near as the whole") {
  std::mt19937 random{1};
  const std::string genome = random_bases(40'000, random);
  for (const double share : {0.001, 0.01, 0.1, 0.2}) {
    CAPTURE(share);
    const std::vector items{genome, mutated(genome, share, random),
                            mutated(genome.substr(9000, 20'000), share, random)};
    const matrix<double> estimates = distance_matrix<double>(serial{}, items, divergence{});
    CHECK(estimates(0, 0) == 0);
    CHECK(estimates(0, 1) == estimates(1, 0));
    CHECK(std::abs(estimates(0, 1) / share - 1) < 0.1);
    CHECK(std::abs(estimates(0, 2) / share - 1) < 0.1);
    const double substitutions = -0.75 * std::log(1 - share / 0.75);
    CHECK(std::abs(distance_matrix(serial{}, items, jukes_cantor{})(0, 1) / substitutions - 1) < 0.1);
  }
}

TEST_CASE("unrelated sequences of any length are saturated, and a fragment is contained in its whole") {
  std::mt19937 random{2};
  std::vector<std::string> items;
  for (const std::size_t length : {0U, 1U, 8U, 9U, 30U, 40U, 100U, 150U, 2000U, 2500U, 30'000U, 31'000U})
    items.push_back(random_bases(length, random));
  const matrix<double> estimates = distance_matrix<double>(serial{}, items, divergence{});
  for (std::size_t at = 0; at < estimates.values().size(); ++at) {
    CAPTURE(at);
    CHECK(estimates.values()[at] == (at / items.size() == at % items.size() ? 0 : HUGE_VAL));
  }
  const matrix<float> contained =
      distance_matrix(serial{}, std::vector{items.back().substr(500, 2000), items.back()}, containment{});
  CHECK(contained(0, 1) < 0.01);
  CHECK(contained(1, 0) > 0.9);
}

TEST_CASE("a distance gets the lengths of its pair") {
  const std::vector<std::string> items{"a", "abc", "ab"};
  const std::vector<float> expected{11, 13, 12, 31, 33, 32, 21, 23, 22};
  CHECK(std::ranges::equal(distance_matrix(serial{}, items, both_lengths<true>{}).values(), expected));
  CHECK(std::ranges::equal(distance_matrix(serial{}, items, both_lengths<false>{}).values(), expected));
}
