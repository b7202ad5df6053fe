#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/tile_set.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// In few dimensions the mean of a kd-leaf stands in well for its points.
inline constexpr std::size_t most_merged_dimensions = 3;

/// Some points in few dimensions, summed up.
struct point_group {
  std::array<double, most_merged_dimensions> mean{};
  std::array<double, most_merged_dimensions> squares{};  ///< Of the distances from the mean, weighted
  double mass = 0;

  point_group(const weighted_points& set, std::span<const std::uint32_t> members) {
    const std::size_t dimensions = set.points.columns();
    const std::span<const double> first = set.points.row(members.front());
    for (const std::uint32_t point : members) {
      mass += set.weights[point];
      for (std::size_t at = 0; at < dimensions; ++at) {
        const double gap = set.points(point, at) - first[at];
        mean[at] += set.weights[point] * gap;
        squares[at] += set.weights[point] * gap * gap;
      }
    }
    for (std::size_t at = 0; at < dimensions; ++at) {
      const double shift = mass > 0 ? mean[at] / mass : 0;
      squares[at] -= shift * mean[at];
      mean[at] = first[at] + shift;
    }
  }

  [[nodiscard]] double error() const { return squares[0] + squares[1] + squares[2]; }
};

struct merged_leaves {
  weighted_points means;
  double error = 0;  ///< The weighted squares of the distances from points to their means
};

/// Replaces each run of `leaf` points by their mean, with their weight. A run that is far wider than most is split
/// first: it may span a gap, and a centre on its mean would have no points.
inline merged_leaves merge_leaves(const weighted_points& set, std::size_t leaf) {
  std::vector<std::uint32_t> order(set.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::pair<std::span<std::uint32_t>, point_group>> parts;
  double error = 0;
  for (std::size_t number = divide_up(set.size(), leaf); number-- > 0;) {
    const auto members = std::span{order}.subspan(number * leaf, std::min(leaf, set.size() - number * leaf));
    error += parts.emplace_back(members, point_group{set, members}).second.error();
  }
  const double most_error = 8 * error / static_cast<double>(parts.size());

  std::vector<double> means;
  std::vector<double> masses;
  for (error = 0; !parts.empty();) {
    const auto [members, group] = parts.back();
    parts.pop_back();
    const auto widest = static_cast<std::size_t>(std::ranges::max_element(group.squares) - group.squares.begin());
    const auto is_low = [&, middle = group.mean[widest]](std::uint32_t point) {
      return set.points(point, widest) < middle;
    };
    const std::size_t low =
        group.error() > most_error
            ? static_cast<std::size_t>(std::partition(members.begin(), members.end(), is_low) - members.begin())
            : 0;
    if (low != 0 && low != members.size()) {
      for (const auto half : {members.subspan(low), members.first(low)})
        parts.emplace_back(half, point_group{set, half});
    } else {
      means.insert(means.end(), group.mean.data(), group.mean.data() + set.points.columns());
      masses.push_back(group.mass);
      error += std::max(group.error(), 0.0);
    }
  }
  return {{matrix<double>{matrix_view<const double>{means.data(), masses.size(), set.points.columns()}}, masses},
          error};
}

}  // namespace hyperlz::detail
