// Clustering on one core, on all cores and on a GPU: objective against time, with and without smoothing, and the
// GPU-HSCM paper's Table 1. Arguments are FILE:K or FILE:K:TARGET.

#include <hyperlz/exec/thread_pool.hpp>

#include "gpu_benchmarks.hpp"
#include "hscm_benchmarks.hpp"

int main(int argc, char** argv) {
  using namespace hyperlz::bench;
  const arguments given{argc, argv};
  hyperlz::thread_pool one_core{1};
  hyperlz::thread_pool all_cores;
  const auto in_place = [](std::span<const std::byte> points) { return points.data(); };
  for (const auto& problem : cluster_problems(given)) {
    add_hscm_benchmarks("core", one_core, problem, in_place);
    add_hscm_benchmarks("threads", all_cores, problem, in_place);
  }
  add_hscm_gpu_benchmarks(given);
  return run_benchmarks();
}
