#include <hyperlz/hyperlz.cuh>

#include "lzd_table1.hpp"

void hyperlz::bench::add_table1_gpu_columns(std::uint64_t seed) {
  if (gpu::device_count() == 0) return;
  static gpu::device_set exec;
  add_table1_column("gpu/automatic", exec, automatic{}, seed);
  add_table1_column("gpu/scan", exec, scan{}, seed)->Iterations(1);
}
