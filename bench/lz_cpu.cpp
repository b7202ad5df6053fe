// LZ matrices and complexities on the CPU, beside the libdivsufsort baseline and the paper's scan.
// `speedup` is the baseline's time over ours, both on one core. Counts are checked against the baseline's.

#include <malloc.h>

#include <fstream>
#include <hyperlz/hyperlz.hpp>

#include "divsufsort_baseline.hpp"
#include "harness.hpp"

namespace {

using namespace hyperlz;
using namespace hyperlz::bench;

double status_bytes(const std::string& field) {
  std::ifstream status{"/proc/self/status"};
  std::string word;
  while (status >> word && word != field) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return 1024 * kilobytes;
}

/// How far the resident memory has risen above its level at construction.
class memory_watch {
 public:
  memory_watch() {
    ::malloc_trim(0);
    std::ofstream{"/proc/self/clear_refs"} << "5";
    start_ = status_bytes("VmRSS:");
  }
  [[nodiscard]] double peak_bytes() const { return status_bytes("VmHWM:") - start_; }

 private:
  double start_;
};

/// The baseline's time for the whole matrix, scaled by bytes from a second's sample of pairs.
double baseline_seconds(benchmark::State& state, input& set, const matrix<count_t>& counts, bool all_pairs) {
  const sequences& items = set.items();
  divsufsort_baseline baseline;
  random_bits random{1};
  double seconds = 0;
  double symbols = 0;
  for (std::size_t pair = 0; all_pairs ? pair < counts.values().size() : seconds < 1.5; ++pair) {
    const std::size_t entry = all_pairs ? pair : random() % counts.values().size();
    const std::string& x = items[entry / items.size()];
    const std::string& y = items[entry % items.size()];
    count_t expected = 0;
    seconds += seconds_of([&] { expected = baseline(x, y); });
    symbols += static_cast<double>(x.size() + y.size());
    if (expected != counts.values()[entry]) state.SkipWithError("a count differs from the baseline's");
  }
  return seconds / symbols * 2 * set.symbols() * static_cast<double>(items.size());
}

template <class Searcher>
void time_matrix(benchmark::State& state, input& set, std::size_t threads, bool all_pairs) {
  const sequences& items = set.items();
  thread_pool exec{threads};
  matrix<count_t> counts{items.size(), items.size()};
  const memory_watch memory;
  double seconds = 0;
  try {
    for ([[maybe_unused]] auto iteration : state) {
      seconds += seconds_of([&] { distance_matrix_into(exec, items, counts.view(), joint_complexity{}, Searcher{}); });
    }
  } catch (const limit_error& refusal) {
    state.SkipWithError(refusal.what());
    return;
  }
  state.counters["bytes_per_symbol"] = memory.peak_bytes() / set.symbols();
  if (threads != 1) return;
  state.counters["speedup"] =
      baseline_seconds(state, set, counts, all_pairs) / seconds * static_cast<double>(state.iterations());
}

void time_complexity(benchmark::State& state, input& set) {
  const sequences& items = set.items();
  std::vector<count_t> counts;
  double seconds = 0;
  for ([[maybe_unused]] auto iteration : state) seconds += seconds_of([&] { counts = complexity(serial{}, items); });
  divsufsort_baseline baseline;
  const double peer = seconds_of([&] {
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (baseline(items[item]) != counts[item]) state.SkipWithError("a count differs from the baseline's");
    }
  });
  state.counters["speedup"] = peer / seconds * static_cast<double>(state.iterations());
}

/// One pair only, of at most 100 kB each: the scan is quadratic.
void time_scan(benchmark::State& state, input& set) {
  constexpr std::size_t longest = 100'000;
  const std::string both = set.items().front().substr(0, longest) + set.items().back().substr(0, longest);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(complexity(serial{}, std::array{both}, scan{}));
  state.counters["symbols"] = static_cast<double>(both.size());
}

}  // namespace

int main(int argc, char** argv) {
  const arguments given{argc, argv};
  const bool all_pairs = given.all_pairs;
  for (const auto& set : given.sequence_sets()) {
    add("matrix/" + set->name(), [=](auto& state) { time_matrix<automatic>(state, *set, 1, all_pairs); });
    add("threads/" + set->name(), [=](auto& state) { time_matrix<automatic>(state, *set, 0, false); });
    add("automaton/" + set->name(), [=](auto& state) { time_matrix<automaton>(state, *set, 0, false); });
    add("suffix_array/" + set->name(), [=](auto& state) { time_matrix<suffix_array>(state, *set, 0, false); });
    add("complexity/" + set->name(), [=](auto& state) { time_complexity(state, *set); });
    add("scan_one_pair/" + set->name(), [=](auto& state) { time_scan(state, *set); });
  }
  return run_benchmarks();
}
