#include <hyperlz/exec/distributed.hpp>
#include <hyperlz/lz/detail/automaton/host_automaton_index.hpp>
#include <mutex>

#include "searcher_cases.hpp"
#include "support/instructions.hpp"
#include "support/thread_ranks.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

namespace {

struct three_threads : thread_pool {
  three_threads() : thread_pool{3} {}
};

/// Cuts items to whole instants, and gives each channel its own symbols.
std::vector<symbols> as_channels(std::vector<symbols> items, std::uint32_t channels) {
  for (symbols& item : items) {
    item.resize(item.size() / channels * channels);
    for (std::uint32_t at = 0; at < item.size(); ++at) item[at] = item[at] * channels + at % channels;
  }
  return items;
}

}  // namespace

TYPE_TO_STRING(serial);
TYPE_TO_STRING(three_threads);

TEST_CASE_TEMPLATE("every searcher matches brute force", Executor, serial, three_threads) {
  Executor exec;
  check_searchers_on(
      exec, {.seeds = 96, .small_memory = exec.lanes() == 1 ? 2'600'000U : 4'900'000U, .items_for_tiles = 450});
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
    any_index real;
    bool fails = false;

    [[nodiscard]] std::span<const count_t> complexities() const { return real.complexities(); }
    void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
      if (fails && pairs.contains({{77, 78}, {3, 4}})) throw std::runtime_error{"one lane failed"};
      real.count(pairs, out, lane);
    }
  };

  faulty_index index(executor auto& exec, const packed_corpus& items) const {
    if (items.size() > most_items) throw std::bad_alloc{};
    return {suffix_array::index(exec, items), fails_a_tile};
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

namespace {

/// Asks for tiles of its own shape, and notes those that it gets. Its index cannot be moved.
struct shaped_searcher {
  tile_shape shape;
  std::vector<tile>* seen;

  struct shaped_index {
    const shaped_searcher* owner;
    any_index real;
    std::mutex unmovable{};

    [[nodiscard]] std::span<const count_t> complexities() const { return real.complexities(); }
    [[nodiscard]] shaped_corner preferred_tiles(const tile& whole) const { return {whole, owner->shape}; }
    void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
      owner->seen->push_back(pairs);
      real.count(pairs, out, lane);
    }
  };

  shaped_index index(executor auto& exec, const packed_corpus& items) const {
    return {this, suffix_array::index(exec, items)};
  }
};

}  // namespace

TEST_CASE("an index gets the tiles that it asks for") {
  const std::vector<symbols> items = generator{29}.near_periodic(30, 100, 3);
  std::vector<tile> seen;
  CHECK(pair_counts(serial{}, items, shaped_searcher{{1, 1, 1, 10, 100, 3, 10}, &seen}) ==
        pair_counts(serial{}, items));
  CHECK(seen.size() == 30);
  CHECK(std::ranges::all_of(seen,
                            [](const tile& pairs) { return pairs.rows.size() == 3 && pairs.columns.size() == 10; }));
  CHECK_THROWS_AS(static_cast<void>(pair_counts(serial{}, items, shaped_searcher{{}, &seen})), input_error);
}

TEST_CASE("the caller's own failure to allocate ends the job, and no block comes twice") {
  const std::vector<symbols> items = generator{29}.near_periodic(120, 400, 3);
  int calls = 0;
  const auto fail_once = [&] { return ++calls == 1 ? throw std::bad_alloc{} : false; };
  const auto ignore = [](const tile&, matrix_view<const float>) {};
  block_sink<float> sink{.take = ignore};
  run_options options;
  SUBCASE("in the sink") {
    sink.take = [&](const tile&, matrix_view<const float>) { fail_once(); };
  }
  SUBCASE("asking what is done") {
    sink.is_done = [&](const tile&) { return fail_once(); };
  }
  SUBCASE("in the progress callback") {
    options.on_progress = [&](progress at) { return at.done == 0 || !fail_once(); };
  }
  CHECK_THROWS_AS(distance_blocks(serial{}, items, sink, lzd{}, automatic{}, options), std::bad_alloc);
  CHECK(calls == 1);
}

TEST_CASE("the automaton's tables count against the memory limit") {
  generator make{1};
  const std::vector<symbols> items{make.uniform(20'000, 200), make.uniform(100, 200)};
  const run_options within{.memory = 8U << 20};
  CHECK_THROWS_AS(static_cast<void>(pair_counts(serial{}, items, automaton{}, within)), limit_error);
  CHECK_THROWS_AS(static_cast<void>(complexity(serial{}, items, automaton{}, within)), limit_error);
  CHECK(pair_counts(serial{}, items, automatic{}, within) ==
        pair_counts(serial{}, items, automaton{}, {.memory = 64U << 20}));
}

TEST_CASE("ranks share the tiles of a matrix, and one's failure ends them all") {
  const std::vector<symbols> items = generator{1}.near_periodic(260, 300, 4);
  const matrix<count_t> expected = pair_counts(serial{}, items);
  on_ranks(3, [&](const communicator& peers) {
    distributed<thread_pool> exec{peers, 1 + peers.rank()};
    CHECK(pair_counts(exec, items) == expected);
    const auto stops_midway = [&](progress at) { return at.done == 0 || peers.rank() != 1; };
    CHECK_THROWS_AS(static_cast<void>(pair_counts(exec, items, automatic{}, {stops_midway})), error);
  });
}

TEST_CASE("each way to walk counts as the suffix array does, with any instructions") {
  using method = detail::host_automaton_index<detail::narrow_layout>::method;
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    const instructions_at_most limit{seed % 3};
    generator make{seed};
    std::vector<symbols> items = make.near_periodic(90, seed % 4 == 0 ? 400 : 12 + 5 * seed, 2 + seed / 3 % 3);
    for (std::size_t item = 0; item < items.size() && seed % 2 == 1; item += 2)
      items[item] = make.uniform(make.below(40), 2 + seed);
    items[seed].clear();
    if (seed >= 18) items = as_channels(items, 2 + seed % 5);
    std::ranges::sort(items, std::greater{}, &symbols::size);
    serial exec;
    const packed_corpus packed{exec, items};
    const detail::host_automaton_index<detail::narrow_layout> index{exec, packed, items.front().size()};
    for (const std::size_t top : {seed, 30U, 58 + seed}) {
      const tile pairs{{top, std::min(items.size(), top + 32)}, {seed, items.size()}};
      matrix<count_t> expected{pairs.rows.size(), pairs.columns.size()};
      suffix_array::index(exec, packed).count(pairs, expected.view(), 0);
      for (const method way : {method::by_rows, method::bit_sets, method::joint}) {
        CAPTURE(static_cast<int>(way));
        matrix<count_t> counts{expected.rows(), expected.columns()};
        index.count_by(way, pairs, counts.view(), 0);
        require_same(counts, expected);
      }
    }
  }
}

TEST_CASE("the period is what lengths and places have in common") {
  const auto period = [](const std::vector<std::string>& items) {
    serial exec;
    return detail::period_of({exec, items});
  };
  CHECK(period({"abcaBc", "", "Abc"}) == 3);
  CHECK(period({"abcdabcd", "cbad"}) == 2);
  CHECK(period({"abcdefabcdef", "abcabc", "defdef"}) == 3);
  CHECK(period({"abab", "aba"}) == 1);
  CHECK(period({"abab", "ba"}) == 1);
  CHECK(period({"", ""}) == 1);
}

TEST_CASE("series of many channels") {
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    CAPTURE(seed);
    const instructions_at_most limit{seed};
    generator make{seed};
    std::vector<symbols> items = make.near_periodic(97, 3000, 3);
    for (std::size_t item = 0; item < items.size(); item += 3)
      items[item] = make.uniform(make.below(3000), 2 + 4 * seed);
    items = as_channels(items, 48 - 7 * seed);
    serial exec;
    require_same(pair_counts(exec, items), pair_counts(exec, items, suffix_array{}));
    CHECK(distance_matrix(exec, items) == distance_matrix(exec, items, lzd{}, suffix_array{}));
  }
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
