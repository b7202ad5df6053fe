// The lzd matrix on one GPU, from host memory to host memory, checked against the CPU's.

#include <hyperlz/hyperlz.cuh>
#include <iostream>
#include <map>

#include "harness.hpp"

namespace {

using namespace hyperlz;
using namespace hyperlz::bench;

template <class Searcher>
void time_matrix(benchmark::State& state, gpu::device_set& exec, input& set) {
  const sequences& items = set.items();
  const auto compute = [&] { return distance_matrix(exec, items, lzd{}, Searcher{}); };
  std::uint64_t peak = 0;
  gpu::check(cudaMemPoolSetAttribute(exec.queue(0).pool, cudaMemPoolAttrUsedMemHigh, &peak), "reset a counter");
  matrix<float> result;
  state.counters["first_call_ms"] = 1000 * seconds_of([&] { result = compute(); });
  for ([[maybe_unused]] auto iteration : state) result = compute();
  gpu::check(cudaMemPoolGetAttribute(exec.queue(0).pool, cudaMemPoolAttrUsedMemHigh, &peak), "read a counter");
  state.counters["bytes_per_symbol"] = static_cast<double>(peak) / set.symbols();
  static std::map<std::string, matrix<float>> on_cpu;
  if (!on_cpu.contains(set.name())) on_cpu[set.name()] = distance_matrix(exec.host(), items);
  if (result != on_cpu[set.name()]) state.SkipWithError("the CPU's matrix differs");
}

}  // namespace

int main(int argc, char** argv) {
  const arguments given{argc, argv};
  if (gpu::device_count() == 0) {
    std::cerr << "there is no GPU\n";
    return 1;
  }
  gpu::device_set exec{{0}};
  for (const auto& set : given.sequence_sets()) {
    add("matrix/" + set->name(), [&exec, set](auto& state) { time_matrix<automatic>(state, exec, *set); });
    add("suffix_array/" + set->name(), [&exec, set](auto& state) { time_matrix<suffix_array>(state, exec, *set); });
  }
  return run_benchmarks();
}
