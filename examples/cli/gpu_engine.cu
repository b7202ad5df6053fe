#include <hyperlz/hyperlz.cuh>
#include <memory>
#include <vector>

#include "engine_on.hpp"

std::unique_ptr<hyperlz::cli::engine> hyperlz::cli::make_gpu_engine(const settings& options,
                                                                    const std::vector<int>& devices) {
  return std::make_unique<engine_on<gpu::device_set>>(options, devices, options.threads);
}
