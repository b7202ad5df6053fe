#include <hyperlz/core/error.hpp>
#include <memory>
#include <vector>

#include "choose_engine.hpp"

std::unique_ptr<hyperlz::runtime::engine> hyperlz::cli::make_gpu_engine(const settings& /*options*/,
                                                                        std::vector<int> /*devices*/) {
  throw error{"no GPU can be used: this program was built without the CUDA Toolkit"};
}
