#include <doctest/doctest.h>

#include <random>

#include "command.hpp"

using namespace hyperlz::test;
namespace fs = std::filesystem;

namespace {

struct long_run : scratch_folder {
  /// The limit is below the size of the matrix, which makes for many blocks.
  const std::string matrix = "matrix in.txt --format lines --device cpu --threads 2 --distance cosine";
  const std::string limited = matrix + " --memory 3M";

  long_run() {
    std::mt19937 random{1};
    std::string text;
    for (int line = 0; line < 700; ++line) {
      for (std::size_t length = 1 + random() % 60; length != 0; --length) text += static_cast<char>('a' + random() % 4);
      text += '\n';
    }
    write("in.txt", text);
    run_hyperlz(*this, matrix + " -o plain.npy");
  }

  [[nodiscard]] bool is_finished() const {
    return read("out.npy") == read("plain.npy") && !fs::exists(path() / "out.npy.partial");
  }
};

}  // namespace

TEST_CASE_FIXTURE(long_run, "a matrix larger than the memory limit streams to its file") {
  CHECK(run_hyperlz(*this, limited + " -o out.npy").status == 0);
  CHECK(is_finished());
  run_hyperlz(*this, limited + " -o out.csv");
  CHECK((read("out.csv") == run_hyperlz(*this, matrix).out));
  CHECK(run_hyperlz(*this, limited + " -o out.npy --plot small.svg").status == 0);
  run_hyperlz(*this, matrix + " -o out.npy --plot large.svg");
  CHECK(read("small.svg").size() < read("large.svg").size());
  CHECK(run_hyperlz(*this, limited).says("the matrix needs"));
  CHECK(run_hyperlz(*this, matrix + " --memory 200K -o out.npy").says("the longest items need"));
}

TEST_CASE_FIXTURE(long_run, "a run resumes after a full disk, but not for other options") {
  write("out.npy", "earlier");
  const std::string small_disk = "ulimit -f 4000;";
  CHECK(run_hyperlz(*this, limited + " -o out.npy", small_disk).says("cannot write"));
  CHECK(read("out.npy") == "earlier");
  CHECK(run_hyperlz(*this, limited + " -o out.npy").says("resuming"));
  CHECK(is_finished());

  run_hyperlz(*this, limited + " --float32 -o out.npy", "ulimit -f 2000;");
  CHECK(!run_hyperlz(*this, limited + " -o out.npy").says("resuming"));
  CHECK(is_finished());
}

TEST_CASE_FIXTURE(long_run, "a search for neighbors resumes") {
  const std::string neighbors = "neighbors in.txt --format lines -k 4 --device cpu --threads 2";
  write("out.csv.partial", "");
  CHECK(run_hyperlz(*this, neighbors + " --memory 3M -o out.csv", "ulimit -f 100;").says("cannot write"));
  CHECK(run_hyperlz(*this, neighbors + " --memory 2M -o out.csv").says("resuming"));
  CHECK((read("out.csv") == run_hyperlz(*this, neighbors).out));
}

TEST_CASE_FIXTURE(long_run, "kills at random moments lose nothing") {
  std::mt19937 random{2};
  for (std::size_t patience = 4; !fs::exists(path() / "out.npy"); patience += 1 + patience / 4) {
    const double seconds = static_cast<double>(1 + random() % patience) / 1000;
    const int status = run_hyperlz(*this, limited + " -o out.npy", "timeout -s KILL " + std::to_string(seconds)).status;
    REQUIRE((status == 0 || status == 137));
  }
  CHECK((read("out.npy") == read("plain.npy")));
}

#ifdef HYPERLZ_MPIEXEC
TEST_CASE_FIXTURE(long_run, "hyperlz-mpi gives the output of a plain run, and ends when a rank fails") {
  const auto on_ranks = [&, this](const std::string& arguments) {
    return run_hyperlz(*this, arguments, "timeout 120 " HYPERLZ_MPIEXEC " -n 3", "-mpi");
  };
  CHECK(on_ranks(matrix + " -o out.npy").says("on 3 ranks of 2 CPU threads"));
  CHECK(is_finished());
  fs::remove(path() / "out.npy");
  on_ranks(limited + " -o out.npy");
  CHECK(is_finished());
  for (const std::string command : {"neighbors", "cluster"}) {
    const std::string arguments = command + " in.txt --format lines --device cpu -k 4";
    CHECK((on_ranks(arguments).out == run_hyperlz(*this, arguments).out));
  }
  const outcome failed = on_ranks(matrix + " -o /dev/full");
  CHECK(failed.status == 1);
  CHECK(failed.says("No space left"));
}
#endif
