#include "lzd_table1.hpp"

#include "divsufsort_baseline.hpp"
#include "gpu_benchmarks.hpp"

namespace {

using namespace hyperlz;
using namespace hyperlz::bench;

/// For methods that parse each concatenation afresh, and would take hours.
void add_scaled_column(const std::string& name, std::uint64_t seed,
                       const std::function<count_t(const std::string&)>& parse) {
  add(name, [seed, parse](benchmark::State& state) {
    const sequences pair = table1_strings(2, seed);
    double seconds = 0;
    for ([[maybe_unused]] auto iteration : state)
      seconds = seconds_of([&] { benchmark::DoNotOptimize(parse(pair[0] + pair[1])); });
    for (const int count : {4, 8, 12, 16})
      state.counters["N=" + std::to_string(count) + "_seconds"] = seconds * count * count;
    state.SetLabel("one pair timed, and scaled by N^2");
  })->Iterations(1);
}

}  // namespace

int main(int argc, char** argv) {
  const arguments given{argc, argv};
  serial one_core;
  add_scaled_column("cpu/scan", given.seed,
                    [](const std::string& text) { return complexity(serial{}, std::array{text}, scan{})[0]; });
  add_scaled_column("cpu/divsufsort", given.seed, divsufsort_baseline{});
  add_table1_column("cpu/automatic", one_core, automatic{}, given.seed);
  add_table1_gpu_columns(given.seed);
  return run_benchmarks();
}
