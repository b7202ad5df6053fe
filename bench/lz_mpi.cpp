// The lzd matrix on ranks that share one machine's cores, beside the same cores as threads of the first rank.
// The result goes to the first rank, as in the command, and then to all. Start it with `mpirun --bind-to none`.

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
  const communicator peers = mpi::communicator_over();
  thread_pool threads;
  mpi::ranks<thread_pool> ranks{std::max<std::size_t>(1, threads.lanes() / peers.size())};
  const bool is_first = peers.rank() == 0;
  bool matches = true;
  std::vector<double> on_threads;
  std::vector<double> to_first;
  std::vector<double> to_all;
  for ([[maybe_unused]] auto iteration : state) {
    matrix<float> plain;
    matrix<float> everywhere;
    auto gathered = matrix<float>::for_overwrite(is_first ? items.size() : 0, items.size());
    if (is_first) on_threads.push_back(seconds_of([&] { plain = distance_matrix(threads, items); }));
    sleep_until_all_arrive();
    to_first.push_back(
        seconds_of([&] { distance_blocks(ranks, items, block_sink<float>{.storage = gathered.view()}); }));
    to_all.push_back(seconds_of([&] { everywhere = distance_matrix(ranks, items); }));
    matches = matches && (!is_first || (gathered == plain && everywhere == plain));
  }
  if (!is_first) return;
  state.counters["threads_seconds"] = median(on_threads);
  state.counters["to_first_rank_seconds"] = median(to_first);
  state.counters["to_all_ranks_seconds"] = median(to_all);
  if (!matches) state.SkipWithError("the matrices differ");
}

}  // namespace

int main(int argc, char** argv) {
  const mpi::environment mpi;
  for (const auto& set : arguments{argc, argv}.sequence_sets())
    add("ranks/" + set->name(), [set](auto& state) { compare(state, *set); })->Iterations(9);
  if (mpi::communicator_over().rank() != 0) std::cout.setstate(std::ios::failbit);
  return run_benchmarks();
}
