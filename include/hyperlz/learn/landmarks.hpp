#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/random.hpp>
#include <map>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz {

/// Past this many items an eigendecomposition takes minutes, and as many landmarks stand in for them.
inline constexpr std::size_t automatic_landmarks = 2500;

/// `count` items at random, ascending: one of each class first, and then classes in proportion to their size.
/// A count of 0 takes all items if they are few enough.
inline std::vector<std::size_t> choose_landmarks(std::span<const std::uint32_t> classes, std::size_t count,
                                                 std::uint64_t seed) {
  if (count == 0) count = automatic_landmarks;
  std::vector<std::size_t> items(classes.size());
  std::iota(items.begin(), items.end(), 0);
  detail::random_stream{seed}.shuffle(items);
  std::map<std::uint32_t, double> sizes;
  std::map<std::uint32_t, double> seen;
  for (const std::uint32_t group : classes) ++sizes[group];
  std::vector<double> turn(classes.size());
  for (const std::size_t item : items) turn[item] = seen[classes[item]]++ / sizes[classes[item]];
  std::ranges::stable_sort(items, {}, [&](std::size_t item) { return turn[item]; });
  items.resize(std::min(count, items.size()));
  std::ranges::sort(items);
  return items;
}

}  // namespace hyperlz
