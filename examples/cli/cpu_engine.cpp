#include <memory>

#include "engine_on.hpp"

std::unique_ptr<hyperlz::cli::engine> hyperlz::cli::make_cpu_engine(const settings& options) {
  return std::make_unique<engine_on<thread_pool>>(options, options.threads);
}
