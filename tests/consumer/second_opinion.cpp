#include "second_opinion.hpp"

hyperlz::matrix<float> second_opinion(const hyperlz::corpus<>& texts) {
  return hyperlz::distance_matrix(hyperlz::thread_pool{}, texts);
}
