#pragma once

#include <hyperlz/cluster/detail/anneal/host_annealer.hpp>
#include <memory>

namespace hyperlz::detail {

HYPERLZ_IMPL std::unique_ptr<annealer> make_host_annealer(const executor_ref& exec, const point_source& points,
                                                          std::span<const double> weights, std::size_t clusters) {
  return std::make_unique<host_annealer>(exec, points, weights, static_cast<std::uint32_t>(clusters));
}

}  // namespace hyperlz::detail
