#include <doctest/doctest.h>

#include "command.hpp"

using namespace hyperlz::test;

TEST_CASE("hyperlz complexity") {
  const scratch_folder folder;
  folder.write("in.fa", ">x\nabab\n>empty\n");
  const outcome result = run_hyperlz(folder, "complexity in.fa --threads 1");
  CHECK(result.out == "name,length,complexity,normalized\nx,4,3,1.5\nempty,0,0,0\n");
  CHECK(result.err == "2 items, 4 symbols; on 1 CPU thread\n");
  CHECK(run_hyperlz(folder, "complexity - --format fasta -q <in.fa").out == result.out);
}

TEST_CASE("hyperlz matrix") {
  const scratch_folder folder;
  folder.write("in/a", "a");
  folder.write("in/b", "ab");
  for (const std::string searcher : {"automatic", "automaton", "suffix-array", "scan"}) {
    CHECK(run_hyperlz(folder, "matrix in --searcher " + searcher).out == "name,a,b\na,1,0.5\nb,1,0.5\n");
  }
  CHECK(run_hyperlz(folder, "matrix in --counts").out == "name,a,b\na,2,2\nb,3,3\n");
  CHECK(run_hyperlz(folder, "matrix in --against in/b --distance lzd-symmetric").out == "name,in/b\na,0.75\nb,0.5\n");

  CHECK(run_hyperlz(folder, "matrix in -o d.TSV").out.empty());
  CHECK(folder.read("d.TSV") == "name\ta\tb\na\t1\t0.5\nb\t1\t0.5\n");
  run_hyperlz(folder, "matrix in -o d.npy");
  CHECK(folder.read("d.npy").size() == 128 + 4 * sizeof(double));
  run_hyperlz(folder, "matrix in -o d.npy --float32");
  CHECK(folder.read("d.npy").size() == 128 + 4 * sizeof(float));
}

TEST_CASE("a failed run says why and leaves earlier output intact") {
  const scratch_folder folder;
  folder.write("good", "abc");
  folder.write("bad.fa", "oops\n");
  folder.write("out.csv", "earlier");
  const auto fails = [&](const std::string& arguments, const std::string& words) {
    const outcome result = run_hyperlz(folder, "matrix " + arguments, "CUDA_VISIBLE_DEVICES=");
    INFO(arguments, ": ", result.err);
    CHECK(result.status != 0);
    CHECK(result.says(words));
    CHECK(folder.read("out.csv") == "earlier");
  };
  fails("good bad.fa -o out.csv", "bad.fa:1: ");
  fails("good missing -o out.csv", "missing: cannot read");
  fails("good out.csv -o out.csv", "is one of the inputs");
  fails("good -o out.xlsx", "must be .csv");
  fails("good -o nowhere/out.csv", "nowhere/out.csv: cannot write");
  fails("good -o out.csv --device gpu", "GPU");
  fails("good -o out.csv --device 0,x", "--device takes");
  fails("good -o out.csv --distance euclid", "euclid");
}
