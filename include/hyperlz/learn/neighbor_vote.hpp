#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz {

enum class vote_weight : std::uint8_t {
  equal,
  inverse,     ///< 1 / d
  similarity,  ///< 1 − d, and no less than 0
};

/// The places of the `count` least distances, nearest first. Of equal distances the earlier is nearer.
inline std::vector<std::size_t> nearest_in(std::span<const float> distances, std::size_t count) {
  std::vector<std::size_t> order(distances.size());
  std::iota(order.begin(), order.end(), 0);
  count = std::min(count, order.size());
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count), {},
                            [&](std::size_t at) { return std::pair{distances[at], at}; });
  return {order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// The class that the `count` nearest vote for. A tied vote goes to the class with the nearest voter.
inline std::uint32_t vote(std::span<const float> distances, std::span<const std::uint32_t> classes, std::size_t count,
                          vote_weight weight) {
  const std::vector<std::size_t> voters = nearest_in(distances, count);
  std::map<std::uint32_t, double> votes;
  for (const std::size_t voter : voters) {
    const double distance = distances[voter];
    votes[classes[voter]] += weight == vote_weight::equal     ? 1
                             : weight == vote_weight::inverse ? 1 / std::max(distance, 1e-12)
                                                              : std::max(1 - distance, 0.0);
  }
  return classes[std::ranges::max(voters, {}, [&](std::size_t voter) { return votes[classes[voter]]; })];
}

}  // namespace hyperlz
