#include "choose_engine.hpp"

#include <hyperlz/core/error.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace hyperlz::cli {
namespace {

std::vector<int> parse_devices(const std::string& list) {
  std::vector<int> devices;
  std::istringstream items{list + ","};
  for (std::string item; std::getline(items, item, ',');) {
    if (item.empty() || item.size() > 4 || item.find_first_not_of("0123456789") != std::string::npos) {
      throw input_error{"--device takes auto, cpu, gpu or a list of GPUs such as 0,1, not '" + list + "'"};
    }
    devices.push_back(std::stoi(item));
  }
  return devices;
}

}  // namespace

std::unique_ptr<engine> choose_engine(const settings& options, double core_seconds) {
  if (options.device == "cpu") return make_cpu_engine(options);
  if (options.device == "gpu") return make_gpu_engine(options, {});
  if (options.device != "auto") return make_gpu_engine(options, parse_devices(options.device));

  // Ranks must come to the same choice.
  const std::size_t cores = options.peers.least(thread_pool{options.threads}.lanes()) * options.peers.size();
  if (!repays_gpu(core_seconds, cores)) return make_cpu_engine(options);
  std::unique_ptr<engine> gpu;
  try {
    gpu = make_gpu_engine(options, {});
  } catch (const error&) {
    gpu = nullptr;
  }
  return options.peers.any(gpu == nullptr) ? make_cpu_engine(options) : std::move(gpu);
}

}  // namespace hyperlz::cli
