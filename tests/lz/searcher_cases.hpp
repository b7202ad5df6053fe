#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/hyperlz.hpp>
#include <numeric>
#include <string>
#include <typeinfo>
#include <vector>

#include "support/brute_force.hpp"
#include "support/generators.hpp"

// What every searcher must pass on every executor. The CPU and the GPU tests both run these.
namespace hyperlz::test {

inline void require_same(const matrix<count_t>& actual, const matrix<count_t>& expected) {
  REQUIRE(actual.rows() == expected.rows());
  REQUIRE(actual.columns() == expected.columns());
  const auto [wrong, right] = std::ranges::mismatch(actual.values(), expected.values());
  if (wrong == actual.values().end()) return;
  const auto entry = static_cast<std::size_t>(wrong - actual.values().begin());
  FAIL("entry (", entry / actual.columns(), ", ", entry % actual.columns(), ") is ", *wrong, ", not ", *right);
}

template <class Executor, class Sequence, class Count, class... Searchers>
void check_against(const Count& count, Executor& exec, const std::vector<Sequence>& items,
                   const Searchers&... searchers) {
  const matrix<count_t> expected = counts_by(items, count);
  std::vector<count_t> complexities(items.size());
  std::ranges::transform(items, complexities.begin(), count);
  const auto check = [&](const auto& search) {
    INFO("searcher: ", std::string{typeid(search).name()});
    require_same(pair_counts(exec, items, search), expected);
    REQUIRE(complexity(exec, items, search) == complexities);
  };
  (check(searchers), ...);
}

template <class Executor, class Sequence>
void check_all_searchers(Executor& exec, const std::vector<Sequence>& items) {
  check_against(brute_complexity<Sequence>, exec, items, scan{}, automaton{}, suffix_array{}, automatic{});
}

/// Brute force is too slow for long items. `complexity`, which is tested against it and knows nothing of
/// pairs, parses each concatenation instead.
template <class Executor, class... Searchers>
void check_long_items(Executor& exec, const std::vector<symbols>& items, const Searchers&... searchers) {
  check_against([](const symbols& text) { return complexity(text); }, exec, items, searchers...);
}

template <class Executor>
void check_all_short_pairs(Executor& exec) {
  check_all_searchers(exec, all_strings("ab", 7));
  check_all_searchers(exec, all_strings("abc", 4));
}

template <class Executor>
void check_near_periodic_pairs(Executor& exec, std::uint32_t seeds) {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    generator make{seed};
    const std::size_t alphabet = 2 + make.below(3);
    std::vector<symbols> items = make.near_periodic(seed % 8 == 0 ? 60 : 16, seed % 3 == 0 ? 400 : 60, alphabet);
    // One item of many symbols widens the packing, so that words end in every place.
    if (seed % 2 == 1) items.push_back(make.uniform(300, std::size_t{1} << (1 + seed / 2 % 12)));
    check_all_searchers(exec, items);
  }
}

template <class Executor>
void check_symbol_types(Executor& exec) {
  std::string every_byte;
  for (int value = 0; value < 512; ++value) every_byte += static_cast<char>(value * 7);
  check_all_searchers(exec, std::vector<std::string>{every_byte, {"a\0b\0a\0c", 7}, "\x01\x81\x01\x81", {"\0\0\0", 3}});
  check_all_searchers(exec, std::vector<std::vector<std::int16_t>>{{1, 257, -1, 1, 257}, {-1, -1, 255}, {}});
  check_all_searchers(exec,
                      std::vector<symbols>{{1, 257, 513, 65537, 1, 257}, {~0U, 0, ~0U, 1, 257}, {10, 20, 30, 40}});

  generator make{7};
  const symbols wide = make.uniform(90'000, ~0U);
  check_long_items(exec, {wide, make.repeat(wide, 500, 9, 5), make.repeat(wide, 30, 1, 5)}, suffix_array{},
                   automatic{});
}

template <class Executor>
void check_degenerate_sets(Executor& exec) {
  check_all_searchers(exec, std::vector<std::string>{});
  check_all_searchers(exec, std::vector<std::string>{""});
  check_all_searchers(exec, std::vector<std::string>(70));
  check_all_searchers(exec, std::vector<std::string>{"", "x", "", "x", "xx"});
}

template <class Executor>
void check_unequal_lengths(Executor& exec) {
  generator make{11};
  std::vector<symbols> items{make.uniform(20'000, 4), {}, {2}};
  while (items.size() < 56) items.push_back(make.repeat(items[0], make.below(200), make.below(9), 4));
  std::ranges::rotate(items, items.begin() + 20);
  check_long_items(exec, items, automaton{}, suffix_array{}, automatic{});
}

/// Long enough for a GPU to split the parses into chunks and to hand matches to warps.
template <class Executor>
void check_long_repeats(Executor& exec, std::size_t length) {
  generator make{13};
  const symbols random = make.uniform(length, 4);
  symbols broken_run(length, 0);
  broken_run[length / 3] = 1;
  const symbols fibonacci = fibonacci_word(length);
  const std::vector<symbols> items{random,
                                   make.repeat(random, length, 3, 4),
                                   make.repeat(random, length, length / 300, 4),
                                   symbols(length, 0),
                                   broken_run,
                                   make.repeat({0, 1}, length, 0, 2),
                                   make.repeat(make.uniform(1000, 4), length, 20, 4),
                                   fibonacci,
                                   symbols(fibonacci.begin() + 1000, fibonacci.end()),
                                   make.repeat(fibonacci, length, 1, 2)};
  check_long_items(exec, items, automaton{}, suffix_array{}, automatic{});
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    check_long_items(exec, generator{seed}.near_periodic(5, length, 2 + seed), suffix_array{});
  }
}

/// Y's symbols are all new, and X holds each neighboring two, so every phrase is three symbols long.
template <class Executor>
void check_parses_that_never_meet(Executor& exec) {
  symbols y(30'001);
  std::iota(y.begin(), y.end(), 1);
  symbols x;
  for (const std::uint32_t symbol : y) x.insert(x.end(), {symbol, symbol + 1, 0});
  check_long_items(exec, {x, y}, suffix_array{});
}

template <class Executor>
void check_rectangles(Executor& exec) {
  generator make{17};
  std::vector<symbols> items = make.near_periodic(90, 80, 3);
  items[5] = make.uniform(17'000, 3);
  items[60] = make.uniform(17'500, 3);
  const std::vector<symbols> rows(items.begin(), items.begin() + 37);
  const std::vector<symbols> columns(items.begin() + 37, items.end());
  const matrix<float> whole = distance_matrix(serial{}, items, otu_d1_star{}, suffix_array{});
  const auto check = [&](const auto& search) {
    const matrix<float> part = distance_matrix(exec, rows, columns, otu_d1_star{}, search);
    for (std::size_t row = 0; row < rows.size(); ++row)
      REQUIRE(std::ranges::equal(part.row(row), whole.row(row).subspan(rows.size())));
  };
  check(automaton{});
  check(suffix_array{});
  check(automatic{});
  CHECK(pair_counts(exec, rows, std::vector<symbols>{}).rows() == rows.size());
}

/// Any limit that holds the two longest items gives the result of a plain run.
template <class Executor>
void check_blocks(Executor& exec, std::size_t host_memory) {
  generator make{23};
  std::vector<symbols> items = make.near_periodic(150, 300, 4);
  items[40] = make.uniform(3000, 4);
  const matrix<double> plain = distance_matrix<double>(serial{}, items, otu_d1_star{});
  for (const bool is_square : {true, false}) {
    matrix<double> gathered{items.size(), items.size(), -1};
    std::size_t blocks = 0;
    const block_sink<double> sink{.take = [&](const tile& place, matrix_view<const double> values) {
      ++blocks;
      for (std::size_t row = 0; row < values.rows(); ++row) {
        REQUIRE(gathered(place.rows.begin + row, place.columns.begin) == -1);
        std::ranges::copy(values.row(row), &gathered(place.rows.begin + row, place.columns.begin));
      }
    }};
    is_square ? distance_blocks(exec, items, sink, otu_d1_star{}, automatic{}, {.memory = host_memory})
              : distance_blocks(exec, items, items, sink, otu_d1_star{}, automatic{}, {.memory = host_memory});
    CHECK(blocks > 3);
    CHECK(gathered == plain);
  }
  CHECK_THROWS_AS(static_cast<void>(pair_counts(exec, items, automatic{}, {.memory = 92'000})), limit_error);

  const matrix<double> symmetric = distance_matrix<double>(serial{}, items, lzd_symmetric{});
  const neighbor_table nearest =
      nearest_neighbors(exec, items, 5, lzd_symmetric{}, automatic{}, {.memory = host_memory});
  for (std::size_t row = 0; row < items.size(); ++row) {
    std::vector<std::uint32_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase(order, row);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t column) { return symmetric(row, column); });
    REQUIRE(std::ranges::equal(nearest.indexes.row(row), std::span{order}.first(5)));
    REQUIRE(nearest.distances(row, 4) == symmetric(row, order[4]));
  }
}

template <class Executor>
void check_progress_and_cancel(Executor& exec, std::size_t items_needed) {
  const std::vector<symbols> items = generator{19}.near_periodic(items_needed, 300, 3);
  std::vector<progress> reports;
  const matrix<count_t> counts = pair_counts(exec, items, automatic{}, {[&](progress state) {
                                               reports.push_back(state);
                                               return true;
                                             }});
  REQUIRE(reports.size() > 2);
  CHECK(reports.front().done == 0);
  CHECK(reports.back().done == reports.back().total);
  CHECK(std::ranges::is_sorted(reports, {}, &progress::done));

  int calls = 0;
  CHECK_THROWS_AS(static_cast<void>(pair_counts(exec, items, automatic{}, {[&](progress) { return ++calls < 2; }})),
                  cancelled);
  CHECK(calls == 2);
  require_same(pair_counts(exec, items, suffix_array{}), counts);
}

/// The sizes that differ between executors.
struct case_sizes {
  std::uint32_t seeds;
  std::size_t small_memory;     ///< Forces several blocks
  std::size_t items_for_tiles;  ///< Make several tiles
};

template <class Executor>
void check_searchers_on(Executor& exec, const case_sizes& sizes) {
  SUBCASE("all short pairs") { check_all_short_pairs(exec); }
  SUBCASE("near-periodic pairs") { check_near_periodic_pairs(exec, sizes.seeds); }
  SUBCASE("any symbols") { check_symbol_types(exec); }
  SUBCASE("empty items and sets") { check_degenerate_sets(exec); }
  SUBCASE("very unequal lengths") { check_unequal_lengths(exec); }
  SUBCASE("long repeats") { check_long_repeats(exec, 40'000); }
  SUBCASE("parses that never meet") { check_parses_that_never_meet(exec); }
  SUBCASE("rectangles") { check_rectangles(exec); }
  SUBCASE("blocks and neighbors") { check_blocks(exec, sizes.small_memory); }
  SUBCASE("progress and cancel") { check_progress_and_cancel(exec, sizes.items_for_tiles); }
}

}  // namespace hyperlz::test
