#include <hyperlz/hyperlz.cuh>
#include <memory>
#include <vector>

#include "choose_engine.hpp"
#include "engine/engine_on.hpp"

std::unique_ptr<hyperlz::runtime::engine> hyperlz::cli::make_gpu_engine(const settings& options,
                                                                        std::vector<int> devices) {
  const auto present = static_cast<std::size_t>(devices.empty() ? gpu::device_count() : 0);
  for (std::size_t id = 0; id < present; ++id) {
    if (id % options.local_ranks == options.local_rank % present) devices.push_back(static_cast<int>(id));
  }
  const std::size_t limit = options.device_memory != 0 ? options.device_memory : options.memory;
  return std::make_unique<engine_on<distributed<gpu::device_set>>>(options.searcher, options.peers, devices,
                                                                   options.threads, limit);
}
