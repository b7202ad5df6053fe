#include <hyperlz/exec/mpi_ranks.hpp>

#include "commands.hpp"

int main(int argc, char** argv) {
  const hyperlz::mpi::environment mpi;
  hyperlz::cli::settings options;
  options.peers = hyperlz::mpi::communicator_over();

  // Ranks on one machine share its cores, its memory and its GPUs.
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const hyperlz::communicator neighbors = hyperlz::mpi::communicator_over(machine);
  options.local_rank = neighbors.rank();
  options.local_ranks = neighbors.size();
  MPI_Comm_free(&machine);
  return hyperlz::cli::run_command_line(argc, argv, options);
}
