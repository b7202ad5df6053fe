// The lzd matrix on ranks that share one machine's cores, beside the same cores as threads of the first rank.
// Start it with `mpirun --bind-to none`.

#include <hyperlz/exec/mpi_ranks.hpp>
#include <hyperlz/hyperlz.hpp>
#include <iostream>

#include "harness.hpp"

namespace {

using namespace hyperlz;
using namespace hyperlz::bench;

void sleep_until_all_arrive() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  mpi::wait_for(request);
}

void compare(benchmark::State& state, input& set) {
  const sequences& items = set.items();
  const team peers = mpi::team_over();
  thread_pool threads;
  mpi::ranks<thread_pool> ranks{std::max<std::size_t>(1, threads.lanes() / peers.size())};
  matrix<float> plain;
  matrix<float> shared;
  std::vector<double> on_threads;
  std::vector<double> on_ranks;
  for ([[maybe_unused]] auto iteration : state) {
    if (peers.rank() == 0) on_threads.push_back(seconds_of([&] { plain = distance_matrix(threads, items); }));
    sleep_until_all_arrive();
    on_ranks.push_back(seconds_of([&] { shared = distance_matrix(ranks, items); }));
  }
  if (peers.rank() != 0) return;
  for (auto* times : {&on_threads, &on_ranks}) std::ranges::sort(*times);
  state.counters["threads_seconds"] = on_threads[on_threads.size() / 2];
  state.counters["ranks_seconds"] = on_ranks[on_ranks.size() / 2];
  if (plain != shared) state.SkipWithError("the matrices differ");
}

}  // namespace

int main(int argc, char** argv) {
  const mpi::environment mpi;
  for (const auto& set : arguments{argc, argv}.sequence_sets())
    add("ranks/" + set->name(), [set](auto& state) { compare(state, *set); })->Iterations(5);
  if (mpi::team_over().rank() != 0) std::cout.setstate(std::ios::failbit);
  return run_benchmarks();
}
