#pragma once

#include <cstddef>
#include <hyperlz/core/config.hpp>

namespace hyperlz::detail {

struct layer_terms {
  double least_tau = 0;  ///< The layer serves above this
  double hidden = 0;     ///< The part of the first layer's objective that lies within this one's leaves
};

/// The coarsest of `count` layers that serves a pass.
HYPERLZ_HOST_DEVICE inline std::size_t layer_for(const layer_terms* terms, std::size_t count, double tau) {
  std::size_t layer = 0;
  while (layer + 1 < count && tau > terms[layer + 1].least_tau) ++layer;
  return layer;
}

}  // namespace hyperlz::detail
