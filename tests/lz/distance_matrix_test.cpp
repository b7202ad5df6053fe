#include <doctest/doctest.h>

#include <cmath>
#include <hyperlz/hyperlz.hpp>

#include "support/brute_force.hpp"
#include "support/generators.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

static_assert(!needs_yx<lzd> && needs_yx<cosine> && needs_yx<double (*)(const pair_complexity&)>);
static_assert(!distance<scan> && !searcher<lzd, serial> && !executor<lzd>);
static_assert(!sequence<decltype("literal")> && !sequence<std::vector<double>> && !sequence_range<std::string>);

TEST_CASE("lzd of small pairs") {
  const auto d = distance_matrix(serial{}, corpus{"a", "ab", "abc", ""});
  CHECK(d(0, 1) == 0.5F);
  CHECK(d(1, 0) == 1);
  CHECK(d(2, 3) == 1);
  CHECK(d(3, 3) == 0);
}

TEST_CASE("each formula") {
  constexpr pair_complexity c{.x = 16, .y = 9, .xy = 22, .yx = 20};
  CHECK(lzd{}(c) == 13.0 / 16);
  CHECK(lzd_symmetric{}(c) == 12.0 / 16);
  CHECK(otu_d{}(c) == 11);
  CHECK(otu_d_star{}(c) == 11.0 / 16);
  CHECK(otu_d1{}(c) == 17);
  CHECK(otu_d1_star{}(c) == 17.0 / 22);
  CHECK(otu_d1_star2{}(c) == 34.0 / 42);
  CHECK(cosine{}(c) == 1 - 4.0 / 12);
  CHECK(cosine{}({.x = 3, .y = 0, .xy = 3, .yx = 3}) == 1);
  CHECK(cosine{}({.x = 3, .y = 3, .xy = 2, .yx = 3}) == 0);
}

TEST_CASE_TEMPLATE("a matrix is its formula of brute-force counts", Distance, lzd, lzd_symmetric, otu_d, otu_d_star,
                   otu_d1, otu_d1_star, otu_d1_star2, cosine) {
  CHECK(Distance{}({}) == 0);
  std::vector<symbols> items = generator{5}.near_periodic(70, 40, 3);
  items[3].clear();
  items[9].clear();
  const matrix<count_t> joint = counts_by(items, brute_complexity<symbols>);
  thread_pool exec{2};
  const matrix<double> square = distance_matrix<double>(exec, items, Distance{});
  for (std::size_t x = 0; x < items.size(); ++x) {
    for (std::size_t y = 0; y < items.size(); ++y) {
      const pair_complexity c{1.0 * joint(x, 3), 1.0 * joint(y, 3), 1.0 * joint(x, y), 1.0 * joint(y, x)};
      REQUIRE(square(x, y) == Distance{}(c));
      REQUIRE(std::isfinite(square(x, y)));
    }
  }
  CHECK(distance_matrix<double>(exec, items, items, any_distance{name_of<Distance>().value()}) == square);
}

TEST_CASE("a lambda is a distance, and sees c(YX)") {
  const auto reversed = distance_matrix(serial{}, corpus{"a", "ab"}, [](const pair_complexity& c) { return c.yx; });
  CHECK(reversed(0, 1) == 3);
  CHECK(reversed(1, 0) == 2);
}

TEST_CASE("into the caller's storage") {
  const std::vector<std::string_view> items{"a", "ab"};
  std::vector<double> storage(6, -1);
  distance_matrix_into(serial{}, items, matrix_view{storage.data(), 2, 2, 3}, lzd_symmetric{});
  CHECK(storage == std::vector<double>{1, 0.75, -1, 0.75, 0.5, -1});
  CHECK_THROWS_AS(distance_matrix_into(serial{}, items, matrix_view{storage.data(), 2, 3}), input_error);
}

TEST_CASE("a matrix too large to address is refused") {
  CHECK_THROWS_AS(matrix<double>(std::size_t{1} << 32, std::size_t{1} << 32), limit_error);
}
