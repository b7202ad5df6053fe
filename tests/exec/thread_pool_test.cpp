#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <hyperlz/exec/thread_pool.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

using hyperlz::thread_pool;

TEST_CASE("each task runs once, and a lane runs one at a time") {
  thread_pool pool{4};
  for (std::size_t count = 0; count < 200; ++count) {
    std::vector<int> runs(count);
    std::vector<std::size_t> by_lane(pool.lanes());
    pool.run(count, [&](std::size_t task, std::size_t lane) {
      ++runs[task];
      ++by_lane.at(lane);
    });
    REQUIRE(std::ranges::all_of(runs, [](int times) { return times == 1; }));
    REQUIRE(by_lane[0] + by_lane[1] + by_lane[2] + by_lane[3] == count);
  }
}

TEST_CASE("a failure is rethrown, and the pool stays usable") {
  thread_pool pool{3};
  const auto failing = [](std::size_t task, std::size_t /*lane*/) {
    if (task == 5) throw std::runtime_error{"five"};
  };
  CHECK_THROWS_WITH(pool.run(100, failing), "five");
  std::atomic<int> done{0};
  pool.run(100, [&](std::size_t, std::size_t) { ++done; });
  CHECK(done == 100);
}

TEST_CASE("runs may nest, and may come from several threads") {
  thread_pool pool{3};
  std::atomic<int> done{0};
  const auto nested = [&] {
    pool.run(20, [&](std::size_t, std::size_t) { pool.run(10, [&](std::size_t, std::size_t) { ++done; }); });
  };
  std::thread other{nested};
  nested();
  other.join();
  CHECK(done == 400);
}
