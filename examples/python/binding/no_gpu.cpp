#include "gpu.hpp"

namespace hyperlz::python {
namespace {

[[noreturn]] void refuse() {
  throw device_error{"no GPU can be used: hyperlz was built without the CUDA Toolkit", false};
}

}  // namespace

int count_gpus() { return 0; }
std::shared_ptr<gpu_pool> open_gpus(const std::vector<int>& /*ids*/, std::size_t /*threads*/) { refuse(); }
std::unique_ptr<gpu_turn> take_turn(std::shared_ptr<gpu_pool> /*pool*/, const std::atomic<bool>& /*stop*/) { refuse(); }

}  // namespace hyperlz::python
