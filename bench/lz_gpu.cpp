// The lzd matrix on one GPU, from host memory to host memory, checked against the CPU's.

#include "gpu_benchmarks.hpp"

int main(int argc, char** argv) {
  hyperlz::bench::add_lz_gpu_benchmarks({argc, argv});
  return hyperlz::bench::run_benchmarks();
}
