// The same call on every GPU of this machine: only the executor changes.

#include <hyperlz/hyperlz.cuh>
#include <iostream>
#include <string>
#include <vector>

int main() {
  if (hyperlz::gpu::device_count() == 0) {
    std::cout << "skipped: no GPU\n";
    return 77;
  }
  std::vector<std::string> tables(1000);
  for (std::size_t factor = 0; factor < tables.size(); ++factor) {
    for (std::size_t row = 1; row <= 100; ++row) tables[factor] += std::to_string(factor * row) + ' ';
  }

  hyperlz::gpu::device_set gpus;
  const auto distances = hyperlz::distance_matrix(gpus, tables, hyperlz::lzd_symmetric{});

  std::cout << "the 7 times table is " << distances(7, 14) << " from 14's and " << distances(7, 997) << " from 997's\n";
  return distances == hyperlz::distance_matrix(gpus.host(), tables, hyperlz::lzd_symmetric{}) ? 0 : 1;
}
