#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/scratch_folder.hpp"

using hyperlz::thread_pool;

std::size_t widest_without_optimisation();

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

TEST_CASE("the default number of threads keeps to the affinity and to a container's quota") {
  std::jthread{[] {
    ::cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(::sched_getcpu()), &one);
    REQUIRE(::sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(thread_pool{}.lanes() == 1);
  }}.join();

  const hyperlz::test::scratch_folder folder;
  const auto cores = [&](const std::string& file, const std::string& text) {
    return hyperlz::detail::cores_in_group(folder.write(file, text).parent_path(), 64);
  };
  CHECK(cores("two/cpu.max", "250000 100000\n") == 3);
  CHECK(cores("two/cpu.max", "max 100000\n") == 64);
  folder.write("one/cpu.cfs_period_us", "100000\n");
  CHECK(cores("one/cpu.cfs_quota_us", "200000\n") == 2);
  CHECK(cores("one/cpu.cfs_quota_us", "-1\n") == 64);
}

TEST_CASE("files that are optimised differently pick the same registers") {
  CHECK(widest_without_optimisation() == hyperlz::detail::call_widest([]<std::size_t Bytes>() { return Bytes; }));
}
