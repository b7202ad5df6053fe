#include <thrust/device_vector.h>

#include <cuda/std/span>
#include <hyperlz/hyperlz.cuh>

#include "searcher_cases.hpp"
#include "support/thread_ranks.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

/// Has nothing but what the concept names.
class own_executor {
 public:
  [[nodiscard]] static std::size_t lanes() { return 1; }
  [[nodiscard]] static std::size_t devices() { return 1; }
  [[nodiscard]] static std::size_t device_of(std::size_t /*lane*/) { return 0; }
  [[nodiscard]] static std::size_t memory_limit() { return 1U << 30; }
  [[nodiscard]] const gpu::stream& queue(std::size_t /*lane*/) const { return set_.queue(0); }
  serial& host() { return host_; }
  std::span<std::byte> staging(std::size_t lane, std::size_t bytes) { return set_.staging(lane, bytes); }

  void run(std::size_t count, const auto& task) const {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    queue(0).wait();
  }
  void for_each_device(const auto& task) const {
    run(1, [&, this](std::size_t device, std::size_t /*lane*/) { task(device, queue(0)); });
  }

 private:
  gpu::device_set set_{{0}};
  serial host_;
};

namespace {

/// A copy of some items in device memory.
template <class Symbol>
struct resident {
  gpu::device_matrix<Symbol> values;
  gpu::device_matrix<std::int64_t> offsets;

  resident(const gpu::device_ref& exec, const std::vector<symbols>& items) {
    std::vector<Symbol> all{1, 2, 3};  // the first item need not start at 0
    std::vector<std::int64_t> ends{3};
    for (const symbols& item : items) {
      all.insert(all.end(), item.begin(), item.end());
      ends.push_back(std::ssize(all));
    }
    values = {exec, all};
    offsets = {exec, ends};
  }

  [[nodiscard]] auto view() const { return gpu::sequences{values, offsets}; }
};

/// Only a kernel can call it.
struct on_device_only {
  double weight;

  __device__ double operator()(const pair_complexity& c) const { return weight * c.yx - c.x; }
};

/// Reads the items and writes the counts on the host, whatever the executor.
struct host_searcher {
  static any_index index(device_executor auto& exec, const packed_corpus& items) {
    REQUIRE_FALSE(items.is_on_device());
    return suffix_array::index(exec.host(), items);
  }
};

/// Writes "abab..." only after a while.
__global__ void write_late(char* text, int size) {
  for (int nap = 0; nap < 100; ++nap) __nanosleep(500'000);
  for (int at = 0; at < size; ++at) text[at] = static_cast<char>('a' + at % 2);
}

}  // namespace

TEST_CASE_TEMPLATE("items on the device match brute force", Symbol, std::int8_t, std::uint16_t, std::uint32_t) {
  gpu::device_set exec{{0}};
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    generator make{seed};
    std::vector<symbols> items = make.near_periodic(seed % 3 == 0 ? 60 : 9, 90, 2 + seed % 3);
    items[seed % 9].clear();
    // One item of many symbols widens the packing, so that words end in every place.
    items.push_back(
        make.uniform(300, std::min<std::size_t>(std::size_t{1} << (1 + seed), sizeof(Symbol) == 1 ? 256 : 4096)));
    const resident<Symbol> copy{exec, items};
    const matrix<count_t> expected = counts_by(items, brute_complexity<symbols>);
    require_same(pair_counts(exec, copy.view()).to_host(), expected);
    require_same(pair_counts(exec, copy.view(), scan{}).to_host(), expected);
    REQUIRE(std::ranges::equal(complexity(exec, copy.view()).to_host().values(), complexity(serial{}, items)));
  }
}

TEST_CASE("items on the device may have any alphabet and any lengths") {
  gpu::device_set exec{{0}};
  generator make{7};
  const symbols wide = make.uniform(90'000, ~0U);
  for (const std::vector<symbols>& items :
       {std::vector<symbols>{wide, make.repeat(wide, 500, 9, 5), {~0U, 0, ~0U}}, {{}, {}}, {}})
    CHECK(pair_counts(exec, resident<std::uint32_t>{exec, items}.view()).to_host() == pair_counts(serial{}, items));
}

TEST_CASE("a matrix and its neighbors on the device equal the host's, in blocks and on several devices too") {
  generator make{23};
  std::vector<symbols> items = make.near_periodic(700, 300, 4);
  for (std::size_t item = 0; item < 24; ++item) items[29 * item] = make.repeat(make.uniform(9000, 4), 150'000, 100, 4);
  const std::vector<symbols> some{items.begin() + 20, items.begin() + 90};
  thread_pool cores;
  const matrix<float> square = distance_matrix(cores, items, cosine{});
  const matrix<double> rectangle = distance_matrix<double>(cores, some, items, otu_d1_star{});
  const neighbor_table nearest = nearest_neighbors(cores, items, 7);
  const neighbor_table nearest_to_some = nearest_neighbors(cores, some, items, 40, lzd{});
  for (const auto& [ids, memory] : {std::pair<std::vector<int>, std::size_t>{{0}, 0}, {{0, 0}, 0}, {{0}, 64U << 20}}) {
    CAPTURE(memory);
    gpu::device_set exec{ids, 0, memory};
    const resident<std::int8_t> all{exec, items};
    const resident<std::int8_t> few{exec, some};
    CHECK(distance_matrix(exec, all.view(), cosine{}).to_host() == square);
    CHECK(distance_matrix<double>(exec, few.view(), all.view(), otu_d1_star{}).to_host() == rectangle);
    const gpu::neighbor_table found = nearest_neighbors(exec, all.view(), 7);
    CHECK(found.indexes.to_host() == nearest.indexes);
    CHECK(found.distances.to_host() == nearest.distances);
    CHECK(nearest_neighbors(exec, few.view(), all.view(), 40, lzd{}).indexes.to_host() == nearest_to_some.indexes);
  }
}

TEST_CASE("items, results and policies may each be on either side") {
  const std::vector<symbols> items = generator{3}.near_periodic(80, 200, 4);
  const auto on_host = [](const pair_complexity& c) { return 2 * c.yx - c.x; };
  const matrix<float> expected = distance_matrix(serial{}, items, on_host);
  gpu::device_set exec{{0}};
  const resident<std::uint32_t> copy{exec, items};
  thrust::device_vector<float> out(expected.values().size());
  const gpu::device_view whole{out, items.size(), items.size()};
  matrix<float> result{items.size(), items.size()};
  const auto fetch = [&] { thrust::copy(out.begin(), out.end(), result.values().data()); };

  SUBCASE("from the host to a Thrust vector") {
    distance_matrix_into(exec, items, whole, on_device_only{2});
    fetch();
  }
  SUBCASE("from a Thrust vector for each item") {
    std::vector<thrust::device_vector<std::uint32_t>> vectors{items.begin(), items.end()};
    distance_matrix_into(exec, vectors, copy.view(), whole, on_device_only{2});
    fetch();
  }
  SUBCASE("from spans to a sink on the host") {
    const gpu::sequences spans{cuda::std::span{copy.values.data(), copy.values.size()},
                               std::span{copy.offsets.data(), copy.offsets.size()}};
    distance_blocks(exec, spans, block_sink<float>{.storage = result.view()}, on_host);
  }
  SUBCASE("by a searcher on the host") {
    result = distance_matrix(exec, copy.view(), on_device_only{2}, host_searcher{}).to_host();
  }
  SUBCASE("on an executor of the user's own") {
    own_executor own;
    CHECK(distance_matrix(own, items, on_host) == expected);
    CHECK(hscm{{.clusters = 3}}.fit(own, expected.view()).centres ==
          hscm{{.clusters = 3}}.fit(exec, expected.view()).centres);
    result = distance_matrix(own, copy.view(), on_device_only{2}).to_host();
  }
  SUBCASE("over ranks") {
    on_ranks(2, [&](const communicator& peers) {
      distributed<gpu::device_set> own{peers, std::vector{0}, 1U};
      const matrix<float> mine = distance_matrix(own, copy.view(), on_device_only{2}).to_host();
      if (peers.rank() == 1) result = mine;
    });
  }
  CHECK(result == expected);
}

TEST_CASE("a call waits for the caller's stream, and its result outlives the executor") {
  cudaStream_t stream = nullptr;
  gpu::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  {
    gpu::device_matrix<count_t> counts;
    {
      gpu::device_set exec{{0}};
      resident<char> text{exec, {generator{1}.uniform(500, 20)}};
      CHECK(complexity(exec, text.view()).to_host()(0, 0) > 100);
      write_late<<<1, 1, 0, stream>>>(text.values.data(), static_cast<int>(text.values.size()));
      counts = complexity(gpu::on_stream(exec, stream), text.view());
    }
    CHECK(counts.to_host()(0, 0) == 3);
  }
  gpu::check(cudaStreamDestroy(stream), "destroy a stream");
}

TEST_CASE("bad offsets, host memory and wrong shapes are refused") {
  gpu::device_set exec{{0}, 0, 64U << 20};
  const resident<char> good{exec, {{1, 2}, {3}}};
  const auto count = [&](const auto& values, const std::vector<int>& offsets) {
    static_cast<void>(pair_counts(exec, gpu::sequences{values, gpu::device_matrix<int>{exec, offsets}}));
  };
  CHECK_THROWS_WITH_AS(count(good.values, {0, 4, 2}),
                       "item 1 has the offsets 4 and 2, which are no range of the 6 symbols", input_error);
  CHECK_THROWS_AS(count(good.values, {0, 7}), input_error);
  CHECK_THROWS_AS(count(good.values, {-1, 2}), input_error);
  CHECK_THROWS_AS(count(std::string{"abcdef"}, {0, 2}), input_error);
  CHECK_THROWS_AS(count(good.values, std::vector<int>(5000)), limit_error);
  std::vector<float> on_host(4);
  CHECK_THROWS_AS(distance_matrix_into(exec, good.view(), gpu::device_view{on_host, 2, 2}), input_error);
  gpu::device_matrix<float> narrow{exec, 2, 1};
  CHECK_THROWS_AS(distance_matrix_into(exec, good.view(), narrow.view()), input_error);
  CHECK_THROWS_AS((gpu::device_view{narrow, 2, 2}), input_error);
  CHECK_THROWS_AS(static_cast<void>(nearest_neighbors(exec, good.view(), 2)), input_error);
}
