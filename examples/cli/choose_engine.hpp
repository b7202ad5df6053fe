#pragma once

#include <memory>
#include <vector>

#include "engine/engine.hpp"
#include "settings.hpp"

namespace hyperlz::cli {

std::unique_ptr<engine> make_cpu_engine(const settings& options);

/// An empty list means this rank's share of all devices. Throws if there are none, or if this build has no CUDA.
std::unique_ptr<engine> make_gpu_engine(const settings& options, std::vector<int> devices);

/// Follows `--device`. `core_seconds` is a rough cost of the job on one core.
std::unique_ptr<engine> choose_engine(const settings& options, double core_seconds);

}  // namespace hyperlz::cli
