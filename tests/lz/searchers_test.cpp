#include "searcher_cases.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

namespace {

struct three_threads : thread_pool {
  three_threads() : thread_pool{3} {}
};

}  // namespace

TYPE_TO_STRING(serial);
TYPE_TO_STRING(three_threads);

TEST_CASE_TEMPLATE("every searcher matches brute force", Executor, serial, three_threads) {
  Executor exec;
  SUBCASE("all short pairs") { check_all_short_pairs(exec); }
  SUBCASE("near-periodic pairs") { check_near_periodic_pairs(exec, 96); }
  SUBCASE("any symbols") { check_symbol_types(exec); }
  SUBCASE("empty items and sets") { check_degenerate_sets(exec); }
  SUBCASE("very unequal lengths") { check_unequal_lengths(exec); }
  SUBCASE("long repeats") { check_long_repeats(exec, 40'000); }
  SUBCASE("parses that never meet") { check_parses_that_never_meet(exec); }
  SUBCASE("rectangles") { check_rectangles(exec); }
  SUBCASE("blocks and neighbors") { check_blocks(exec, exec.lanes() == 1 ? 2'600'000 : 4'900'000); }
  SUBCASE("progress and cancel") { check_progress_and_cancel(exec, 200); }
}

TEST_CASE("the automaton refuses a table past its limit, and the default does not") {
  const std::vector<symbols> items{generator{1}.uniform(20'000, 1U << 20)};
  CHECK_THROWS_AS(static_cast<void>(pair_counts(serial{}, items, automaton{})), limit_error);
  CHECK(pair_counts(serial{}, items)(0, 0) == complexity(joined(items[0], items[0])));
}

namespace {

/// Fails to index more than a few items, or fails to count one pair.
struct faulty_searcher {
  std::size_t most_items = unlimited;
  bool fails_a_tile = false;

  struct faulty_index {
    detail::host_suffix_index real;
    bool fails;

    [[nodiscard]] std::span<const count_t> complexities() const { return real.complexities(); }
    void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
      if (fails && pairs.contains({{77, 78}, {3, 4}})) throw std::runtime_error{"one lane failed"};
      real.count(pairs, out, lane);
    }
  };

  faulty_index index(executor auto& exec, const packed_corpus& items) const {
    if (items.size() > most_items) throw std::bad_alloc{};
    return {{exec, items}, fails_a_tile};
  }
};

}  // namespace

TEST_CASE("blocks shrink when an allocation fails, and a lane's failure reaches the caller") {
  const std::vector<symbols> items = generator{29}.near_periodic(120, 400, 3);
  three_threads exec;
  CHECK(distance_matrix(exec, items, cosine{}, faulty_searcher{.most_items = 25}) ==
        distance_matrix(exec, items, cosine{}));
  CHECK_THROWS_AS(static_cast<void>(pair_counts(exec, items, faulty_searcher{.most_items = 0})), std::bad_alloc);
  CHECK_THROWS_WITH(static_cast<void>(pair_counts(exec, items, faulty_searcher{.fails_a_tile = true})),
                    "one lane failed");
}

TEST_CASE("the portable walk, which AVX2 replaces, counts the same") {
  const std::vector<std::string> items{"abaababaab", "ababab", ""};
  serial exec;
  const packed_corpus packed{exec, items};
  const detail::narrow_layout layout{packed.alphabet_size()};
  std::vector<std::uint16_t> table(layout.table_entries(10));
  std::vector<std::uint16_t> scratch(detail::narrow_layout::scratch_entries(10));
  std::vector<std::uint32_t> steps(11 * detail::group_size, layout.padding());
  detail::automaton_start start;
  for (std::size_t item = items.size(); item-- > 0;) {
    start = detail::index_item(layout, packed[item], table.data(), scratch.data(), &steps[item]);
  }
  const auto counts = detail::walk_group(layout, table.data(), start, steps);
  for (std::size_t item = 0; item < items.size(); ++item)
    CHECK(counts[item] == brute_complexity(items[0] + items[item]));
}

// A quadratic search would take hours here, so these pass only by ending.
TEST_CASE("runs, periods and near-duplicates of a million symbols") {
  constexpr std::size_t length = 1U << 20;
  const std::string run(length, 'a');
  const std::string halves = std::string(length / 2, 'a') + 'b' + std::string(length / 2, 'a');
  std::string blocks;
  while (blocks.size() < length) blocks += std::string(1000, 'a') + 'b';
  const std::vector<std::string> items{run, halves, blocks, 'b' + run};
  three_threads exec;
  check_against([](const std::string& text) { return complexity(text); }, exec, items, automatic{});
}
