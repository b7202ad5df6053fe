#include <hyperlz/hyperlz.cuh>

#include "second_opinion.hpp"

hyperlz::matrix<float> second_opinion(const hyperlz::corpus<>& texts) {
  if (hyperlz::gpu::device_count() == 0) return hyperlz::distance_matrix(hyperlz::thread_pool{}, texts);
  return hyperlz::distance_matrix(hyperlz::gpu::device_set{}, texts);
}
