#include <hyperlz/hyperlz.cuh>
#include <map>

#include "gpu_benchmarks.hpp"
#include "hscm_benchmarks.hpp"
#include "library_calls.hpp"
#include "lzd_table1.hpp"

namespace hyperlz::bench {
namespace {

gpu::device_set& first_gpu() {
  static gpu::device_set exec{{0}};
  return exec;
}

template <class Searcher>
void time_matrix(benchmark::State& state, gpu::device_set& exec, input& set) {
  const sequences& items = set.items();
  std::uint64_t peak = 0;
  gpu::check(cudaMemPoolSetAttribute(exec.queue(0).pool, cudaMemPoolAttrUsedMemHigh, &peak), "reset a counter");
  // The first call fills the pools.
  matrix<float> result = distance_matrix(exec, items, lzd{}, Searcher{});
  for ([[maybe_unused]] auto iteration : state) result = distance_matrix(exec, items, lzd{}, Searcher{});
  gpu::check(cudaMemPoolGetAttribute(exec.queue(0).pool, cudaMemPoolAttrUsedMemHigh, &peak), "read a counter");
  state.counters["bytes_per_symbol"] = static_cast<double>(peak) / set.symbols();
  static std::map<std::string, matrix<float>> on_cpu;
  if (!on_cpu.contains(set.name())) on_cpu[set.name()] = distance_matrix(exec.host(), items);
  if (result != on_cpu[set.name()]) state.SkipWithError("the CPU's matrix differs");
}

/// A matrix, and with `clusters` its rows' labels, with the items and the results in device memory or in the host's.
void time_pipeline(benchmark::State& state, input& set, bool is_resident, std::size_t clusters) {
  gpu::device_set& exec = first_gpu();
  std::string joined;
  std::vector<std::size_t> ends{0};
  for (const std::string& item : set.items()) ends.push_back((joined += item).size());
  const gpu::device_matrix<char> symbols{exec, joined};
  const gpu::device_matrix<std::size_t> offsets{exec, ends};
  const auto run = [&](const auto& items) {
    const auto distances = distance_matrix(exec, items);
    if (clusters != 0)
      state.counters["objective"] = hscm{{.clusters = clusters, .effort = 0.1}}.fit(exec, distances.view()).objective;
  };
  const auto once = [&] { is_resident ? run(gpu::sequences{symbols, offsets}) : run(set.items()); };
  once();  // fills the pools
  for ([[maybe_unused]] auto iteration : state) once();
}

/// The part of a matrix that each further GPU repeats.
void time_index(benchmark::State& state, input& set) {
  const sequences& items = set.items();
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(complexity(first_gpu(), items));
}

}  // namespace

void add_lz_gpu_benchmarks(const arguments& given) {
  if (gpu::device_count() == 0) return;
  for (const auto& set : given.sequence_sets()) {
    add("matrix/" + set->name(), [set](auto& state) { time_matrix<automatic>(state, first_gpu(), *set); });
    add("resident/" + set->name(), [set](auto& state) { time_pipeline(state, *set, true, 0); });
    add("clusters/" + set->name(), [set](auto& state) { time_pipeline(state, *set, false, 8); });
    add("resident_clusters/" + set->name(), [set](auto& state) { time_pipeline(state, *set, true, 8); });
    add("suffix_array/" + set->name(), [set](auto& state) { time_matrix<suffix_array>(state, first_gpu(), *set); });
    add("index/" + set->name(), [set](auto& state) { time_index(state, *set); });
    add("within_1GB/" + set->name(), [set](auto& state) {
      static gpu::device_set limited{{0}, 0, 1'000'000'000};
      time_matrix<automatic>(state, limited, *set);
    });
  }
}

void add_table1_gpu_columns(std::uint64_t seed) {
  if (gpu::device_count() == 0) return;
  add_table1_column("gpu/automatic", first_gpu(), automatic{}, seed);
  add_table1_column("gpu/scan", first_gpu(), scan{}, seed)->Iterations(1);
}

void add_hscm_gpu_benchmarks(const arguments& given) {
  if (gpu::device_count() == 0) return;
  for (const auto& problem : cluster_problems(given)) {
    const auto resident = std::make_shared<gpu::device_buffer<std::byte>>();
    add_hscm_benchmarks("gpu", first_gpu(), problem, [resident](std::span<const std::byte> points) {
      if (resident->size() == 0) *resident = {first_gpu().queue(0), points};
      first_gpu().queue(0).wait();
      return resident->data();
    });
  }
}

std::optional<measurer> add_gpu_calls() {
  if (gpu::device_count() == 0) return std::nullopt;
  add_executor_calls("gpu", first_gpu());
  return measurer_on(first_gpu());
}

}  // namespace hyperlz::bench
