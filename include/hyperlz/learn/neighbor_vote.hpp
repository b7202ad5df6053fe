#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace hyperlz {

enum class vote_weight : std::uint8_t {
  equal,
  inverse,     ///< 1 / d
  similarity,  ///< 1 − d, and no less than 0
};

/// In the order of `vote_weight`.
inline constexpr std::array<std::string_view, 3> vote_spellings{"equal", "inverse", "similarity"};

/// The places of the `count` least distances, nearest first. Of equal distances the earlier is nearer.
inline std::vector<std::size_t> nearest_in(std::span<const float> distances, std::size_t count) {
  std::vector<std::size_t> order(distances.size());
  std::iota(order.begin(), order.end(), 0);
  count = std::min(count, order.size());
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count), {},
                            [&](std::size_t at) { return std::pair{distances[at], at}; });
  return {order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// Each class's share of the votes of the `count` nearest. A tied vote goes, by a hair, to the class with the nearest
/// voter.
inline std::map<std::uint32_t, double> vote_shares(std::span<const float> distances,
                                                   std::span<const std::uint32_t> classes, std::size_t count,
                                                   vote_weight weight) {
  const std::vector<std::size_t> voters = nearest_in(distances, count);
  std::map<std::uint32_t, double> votes;
  for (const std::size_t voter : voters) {
    const double distance = distances[voter];
    votes[classes[voter]] += weight == vote_weight::equal     ? 1
                             : weight == vote_weight::inverse ? 1 / std::max(distance, 1e-12)
                                                              : std::max(1 - distance, 0.0);
  }
  double& most = votes[classes[std::ranges::max(voters, {}, [&](std::size_t voter) { return votes[classes[voter]]; })]];
  most = most > 0 ? most * (1 + 1e-12) : 1;
  double total = 0;
  for (const auto& [group, share] : votes) total += share;
  for (auto& [group, share] : votes) share /= total;
  return votes;
}

/// The class with the greatest of those shares.
inline std::uint32_t vote(std::span<const float> distances, std::span<const std::uint32_t> classes, std::size_t count,
                          vote_weight weight) {
  const std::map<std::uint32_t, double> shares = vote_shares(distances, classes, count, weight);
  return std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace hyperlz
