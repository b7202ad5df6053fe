#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundles.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Some points in few dimensions, summed up.
struct point_group {
  std::array<double, objective_tuning::most_merged_dimensions> mean{};
  std::array<double, objective_tuning::most_merged_dimensions> squares{};  ///< Of the distances from the mean, weighted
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

  /// Puts first the members below the mean in the widest dimension, and returns their number.
  [[nodiscard]] std::size_t split(const weighted_points& set, std::span<std::uint32_t> members) const {
    const auto widest = static_cast<std::size_t>(std::ranges::max_element(squares) - squares.begin());
    const auto is_low = [&, this](std::uint32_t point) { return set.points(point, widest) < mean[widest]; };
    return static_cast<std::size_t>(std::partition(members.begin(), members.end(), is_low) - members.begin());
  }
};

struct merged_leaves {
  weighted_points means;
  double error = 0;  ///< The weighted squares of the distances from points to their means
};

/// Replaces each run of `leaf` points by their mean, with their weight. A run that is far wider than most is split
/// first: it may span a gap or hold a far point. The widest hide the next widest, so that goes on until none is left.
inline merged_leaves merge_leaves(const weighted_points& set, std::size_t leaf) {
  using part = std::pair<std::span<std::uint32_t>, point_group>;
  std::vector<std::uint32_t> order(set.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<part> parts;
  for (std::size_t first = 0; first < set.size(); first += leaf) {
    const auto members = std::span{order}.subspan(first, std::min(leaf, set.size() - first));
    parts.emplace_back(members, point_group{set, members});
  }
  double error = 0;
  for (std::size_t before = 0; before != parts.size();) {
    before = parts.size();
    error = 0;
    for (const part& each : parts) error += std::max(each.second.error(), 0.0);
    const double most_error = 8 * error / static_cast<double>(parts.size());
    std::vector<part> waiting{parts.rbegin(), parts.rend()};
    for (parts.clear(); !waiting.empty();) {
      const auto [members, group] = waiting.back();
      waiting.pop_back();
      const std::size_t low = group.error() > most_error ? group.split(set, members) : 0;
      if (low == 0 || low == members.size()) {
        parts.emplace_back(members, group);
        continue;
      }
      for (const auto half : {members.subspan(low), members.first(low)})
        waiting.emplace_back(half, point_group{set, half});
    }
  }

  weighted_points means{matrix<double>::for_overwrite(parts.size(), set.points.columns()), {}};
  for (const auto& [members, group] : parts) {
    std::copy_n(group.mean.begin(), set.points.columns(), means.points.row(means.weights.size()).begin());
    means.weights.push_back(group.mass);
  }
  return {std::move(means), error};
}

}  // namespace hyperlz::detail
