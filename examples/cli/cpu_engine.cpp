#include <memory>

#include "choose_engine.hpp"
#include "engine/engine_on.hpp"

std::unique_ptr<hyperlz::runtime::engine> hyperlz::cli::make_cpu_engine(const settings& options) {
  return std::make_unique<engine_on<distributed<thread_pool>>>(options.searcher, options.peers, options.threads);
}
