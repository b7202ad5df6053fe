#include <doctest/doctest.h>

#include <hyperlz/exec/distributed.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/lz/detail/near/window_hashes.hpp>
#include <hyperlz/lz/near_pairs.hpp>
#include <random>
#include <string>

#include "support/thread_ranks.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

namespace {

/// Families of edited copies, among them equal, empty, short, periodic and very unequal items.
std::vector<std::string> families(std::size_t count, std::uint32_t seed) {
  std::mt19937 random{seed};
  const std::size_t letters = std::array{26U, 4U, 2U, 200U}[seed % 4];
  std::vector<std::string> items{"", "a", "", std::string(400, 'a'), std::string(401, 'a')};
  while (items.size() < count) {
    std::string item(random() % 8 == 0 ? random() % 40 : 500 + random() % 400, 0);
    const std::size_t period = random() % 10 == 0 ? 1 + random() % 60 : item.size();
    for (std::size_t at = 0; at < item.size(); ++at)
      item[at] = at < period ? static_cast<char>(random() % letters) : item[at - period];
    if (random() % 2 == 0) {
      item = items[random() % items.size()];
      for (std::size_t edits = random() % 4 * (random() % 16); edits != 0 && !item.empty(); --edits)
        item.replace(random() % item.size(), random() % 3, random() % 3, static_cast<char>(random() % letters));
      if (random() % 6 == 0) item = random() % 2 == 0 ? item + item : item.substr(item.size() / 5);
    }
    items.push_back(item);
  }
  return items;
}

template <class Items>
std::vector<near_pair> pairs_in(const matrix<double>& distances, const Items& rows, const Items& columns,
                                double within) {
  std::vector<near_pair> pairs;
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    for (std::uint32_t column = &rows == &columns ? row + 1 : 0; column < columns.size(); ++column) {
      const double distance =
          &rows == &columns ? std::min(distances(row, column), distances(column, row)) : distances(row, column);
      if (distance <= within || rows[row] == columns[column]) pairs.push_back({row, column, distance});
    }
  }
  return pairs;
}

#ifdef NDEBUG
constexpr std::uint32_t near_seeds = 8;
#else
constexpr std::uint32_t near_seeds = 1;
#endif

}  // namespace

TEST_CASE("the novel windows that X lacks bound c(XY)") {
  const std::vector<std::string> items = families(30, 1);
  const matrix<count_t> joint = pair_counts(serial{}, items);
  std::vector<std::uint64_t> seen;
  std::vector<std::uint64_t> novel;
  std::size_t most_missed = 0;
  for (const std::size_t length : {4U, 10U}) {
    const detail::window_hasher hasher{length, 1};
    for (std::size_t x = 0; x < items.size(); ++x) {
      std::vector<std::uint64_t> held;
      hasher.each_block(detail::view_of(items[x].data(), items[x].size(), 0),
                        [&](std::size_t, auto hashes) { held.insert(held.end(), hashes.begin(), hashes.end()); });
      std::ranges::sort(held);
      for (std::size_t y = 0; y < items.size(); ++y) {
        hasher.choose_novel(detail::view_of(items[y].data(), items[y].size(), 0), seen, novel);
        std::erase_if(novel, [&](std::uint64_t hash) { return std::ranges::binary_search(held, hash); });
        REQUIRE(joint(x, y) + length >= complexity(items[x]) + novel.size());
        most_missed = std::max(most_missed, novel.size());
      }
    }
  }
  CHECK(most_missed > 70);
}

TEST_CASE("near pairs are the matrix's, at any distance") {
  thread_pool exec{3};
  for (std::uint32_t seed = 0; seed < near_seeds; ++seed) {
    CAPTURE(seed);
    const std::vector<std::string> items = families(near_seeds > 1 ? 400 : 150, seed);
    const matrix<double> distances = distance_matrix<double>(exec, items, lzd_symmetric{});
    const std::vector<near_pair> some = pairs_in(distances, items, items, 0.25);
    // One is a pair's own distance, to the last bit.
    for (const double within : {0.0, 0.04, 0.12, some[some.size() / 2].distance, 0.2, 0.3, 0.49, 0.8}) {
      CAPTURE(within);
      CHECK(near_pairs(exec, items, {within}) == pairs_in(distances, items, items, within));
    }
    const std::vector<std::string> rows{items.begin(), items.begin() + 60};
    const std::vector<std::string> columns{items.begin() + 50, items.end()};
    CHECK(near_pairs(exec, rows, columns, {0.12}) ==
          pairs_in(matrix<double>{distances.view().block(0, 50, 60, columns.size())}, rows, columns, 0.12));
  }
}

TEST_CASE("near pairs of other distances, of wide symbols, in little memory and on ranks") {
  const serial exec;
  const std::vector<std::string> items = families(120, 4);
  const std::vector<std::string> few{items.begin(), items.begin() + 30};
  const std::vector<std::string> others{items.begin() + 20, items.begin() + 40};
  CHECK(near_pairs(exec, few, {0.3, lzd{}}) == pairs_in(distance_matrix<double>(exec, few), few, few, 0.3));
  CHECK(near_pairs(exec, few, others, {0.3, lzd{}}) ==
        pairs_in(distance_matrix<double>(exec, few, others), few, others, 0.3));

  const std::vector<near_pair> expected = near_pairs(exec, items, {0.1});
  std::vector<std::u32string> wide;
  for (const std::string& item : items) {
    for (std::u32string& own = wide.emplace_back(); const char symbol : item)
      own.push_back(static_cast<char32_t>((symbol & 0xff) << 20));
  }
  CHECK(near_pairs(exec, wide, {0.1}) == expected);
  CHECK(near_pairs(exec, items, {0.1}, {.memory = 2'000'000}) == expected);
  on_ranks(3, [&](const communicator& peers) {
    CHECK(near_pairs(distributed<thread_pool>{peers, 1U}, items, {0.1}) == expected);
  });

  CHECK(near_pairs(exec, std::vector<std::string>{}, {0.1}).empty());
  CHECK_THROWS_AS(static_cast<void>(near_pairs(exec, items, {NAN})), input_error);
  CHECK_THROWS_AS(static_cast<void>(near_pairs(exec, items, {0.1},
                                               {.on_progress = [](progress state) { return state.fraction() < 0.5; }})),
                  cancelled);
}

TEST_CASE("each item is near its representative, and no two of those are near each other") {
  thread_pool exec{2};
  std::vector<std::string> items = families(100, 8);
  const matrix<double> distances = distance_matrix<double>(exec, items, lzd_symmetric{});
  const std::vector<std::uint32_t> chosen = representatives(exec, items, {0.15});
  std::size_t merged = 0;
  for (std::size_t item = 0; item < items.size(); ++item) {
    REQUIRE(chosen[chosen[item]] == chosen[item]);
    CHECK((distances(item, chosen[item]) <= 0.15 || items[item] == items[chosen[item]]));
    merged += items[item] != items[chosen[item]] ? 1U : 0U;
  }
  CHECK(merged > 5);
  for (const near_pair& pair : pairs_in(distances, items, items, 0.15))
    CHECK((chosen[pair.first] != pair.first || chosen[pair.second] != pair.second));

  // Their pairs would not fit in this memory.
  items.resize(100'000, "a");
  CHECK(representatives(exec, items, {0.15}, {.memory = 20'000'000}).back() == 1);
}
