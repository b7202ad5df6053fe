#include <hyperlz/hyperlz.cuh>
#include <thread>

#include "searcher_cases.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("every searcher matches brute force on the GPU") {
  gpu::device_set exec{{0}};
  check_searchers_on(exec, {.seeds = 48, .small_memory = 200'000, .items_for_tiles = 700});
}

TEST_CASE("a device that is listed twice gives the same matrix") {
  const std::vector<symbols> items = generator{3}.near_periodic(900, 300, 4);
  gpu::device_set exec{{0, 0}};
  CHECK(distance_matrix(exec, items, cosine{}) == distance_matrix(exec.host(), items, cosine{}));
}

TEST_CASE("indexes that do not fit on the device are done block by block") {
  generator make{5};
  std::vector<symbols> items(40);
  for (symbols& item : items) item = make.repeat(make.uniform(20'000, 4), 150'000, 100, 4);
  gpu::device_set exec{{0}, 0, std::size_t{64} << 20};
  CHECK(pair_counts(exec, items) == pair_counts(exec.host(), items));
  CHECK(complexity(exec, items) == complexity(exec.host(), items));
  CHECK_THROWS_AS(static_cast<void>(pair_counts(exec, std::array{symbols(4'000'000)})), limit_error);
}

TEST_CASE("the automaton's tables count against the device's memory") {
  generator make{5};
  std::vector<symbols> items(200);
  for (symbols& item : items) item = make.uniform(2000, 100);
  gpu::device_set exec{{0}, 0, std::size_t{64} << 20};
  std::size_t blocks = 0;
  distance_blocks(exec, items, block_sink<float>{.take = [&](const tile&, matrix_view<const float>) { ++blocks; }},
                  lzd{}, automaton{});
  CHECK(blocks > 4);
  CHECK(pair_counts(exec, items, automaton{}) == pair_counts(exec.host(), items));
}

// On a thread with no context, any CUDA call outside a guard would open one on GPU 0.
TEST_CASE("a set of devices leaves no context on its caller's thread") {
  CUcontext left = nullptr;
  std::thread{[&left] {
    {
      gpu::device_set exec{{gpu::device_count() - 1}};
      const matrix<float> distances = distance_matrix(exec, generator{3}.near_periodic(90, 300, 4));
      static_cast<void>(hscm{{.clusters = 3, .effort = 0.1}}.fit(exec, distances.view()));
    }
    left = detail::current_context();
  }}.join();
  CHECK(left == nullptr);
}

TEST_CASE("CUDA failures make blocks shrink") {
  const std::vector<symbols> items = generator{7}.near_periodic(40, 200'000, 4);
  gpu::device_set exec{{0}, 0, std::size_t{256} << 20};
  // The plan counts on memory that something else holds.
  const gpu::device_buffer<std::byte> hog{exec.queue(0), std::size_t{192} << 20};
  CHECK(pair_counts(exec, items) == pair_counts(exec.host(), items));
}

TEST_CASE("CUDA failures become exceptions and leave the set usable") {
  CHECK_THROWS_AS(gpu::device_set{{1000}}, input_error);
  gpu::device_set exec{{0}};
  const auto too_large = [&](std::size_t /*task*/, std::size_t lane) {
    const gpu::device_buffer<std::byte> memory{exec.queue(lane), std::size_t{1} << 50};
  };
  CHECK_THROWS_AS(exec.run(3, too_large), gpu::cuda_error);
  CHECK(pair_counts(exec, corpus{"banana"})(0, 0) == 5);
}

// Short enough for racecheck, which slows kernels a thousandfold.
TEST_CASE("every kernel of the searchers, briefly") {
  gpu::device_set exec{{0}};
  generator make{31};
  check_all_searchers(exec, make.near_periodic(6, 60, 3));
  const symbols random = make.uniform(9000, 4);
  check_long_items(exec, {random, make.repeat(random, 9000, 3, 4), symbols(5000, 0), fibonacci_word(5000)},
                   suffix_array{});
  check_long_items(exec, {symbols(16'500, 0), {0, 0, 1}}, scan{}, automaton{});
}
