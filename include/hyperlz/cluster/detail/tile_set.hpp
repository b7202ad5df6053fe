#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/landscape.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/exec/detail/executor_ref.hpp>
#include <limits>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Past this, a box is as near to every centre as to any.
inline constexpr std::size_t most_boxed_dimensions = 12;

struct weighted_points {
  matrix<double> points;
  std::vector<double> weights;

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] point_source source() const { return point_source{points.view()}; }
};

/// Writes a tile of the points from `first` on, in the units of `units`.
template <std::floating_point Real>
void write_tile(const point_source& points, std::span<const double> weights, const frame& units, std::size_t first,
                std::size_t width, bool boxed, Real* tile) {
  const std::size_t dimensions = points.dimensions;
  const std::size_t count = std::min(width, points.size - first);
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    Real* row = tile + dimension * width;
    for (std::size_t lane = 0; lane < count; ++lane)
      row[lane] = static_cast<Real>((points(first + lane, dimension) - units.origin[dimension]) * units.scale);
    std::fill(row + count, row + width, row[0]);
    if (!boxed) continue;
    const auto [low, high] = std::ranges::minmax(std::span{row, count});
    Real* box = tile + (dimensions + 1) * width + 2 * dimension;
    box[0] = low / 2 + high / 2;
    box[1] = std::max(high - box[0], box[0] - low) * (1 + 4 * std::numeric_limits<Real>::epsilon());
  }
  Real* row = tile + dimensions * width;
  for (std::size_t lane = 0; lane < count; ++lane)
    row[lane] = weights.empty() ? 1 : static_cast<Real>(weights[first + lane]);
  std::fill(row + count, row + width, 0);
}

template <std::floating_point Real>
buffer<Real> make_tiles(const weighted_points& set, std::size_t width) {
  const std::size_t dimensions = set.points.columns();
  const std::size_t size = tile_size(dimensions, width);
  const frame same{dimensions};
  buffer<Real> tiles(divide_up(set.size(), width) * size, 0);
  for (std::size_t first = 0; first < set.size(); first += width) {
    write_tile(set.source(), set.weights, same, first, width, dimensions <= most_boxed_dimensions,
               &tiles[first / width * size]);
  }
  return tiles;
}

/// Orders points as the leaves of a kd-tree, so that each aligned run of `leaf` × 2^n of them is compact.
class kd_sorter {
 public:
  kd_sorter(const weighted_points& set, std::size_t leaf) : set_{&set}, leaf_{leaf}, order_(set.size()) {
    for (std::size_t point = 0; point < order_.size(); ++point) order_[point].point = static_cast<std::uint32_t>(point);
  }

  weighted_points sorted(const executor_ref& exec) && {
    std::vector<std::span<entry>> parts{order_};
    while (parts.size() < 2 * exec.lanes() && parts.front().size() > 4096 + leaf_) {
      std::vector<std::span<entry>> halves(2 * parts.size());
      exec.run(parts.size(), [&](std::size_t part, std::size_t /*lane*/) {
        std::tie(halves[2 * part], halves[2 * part + 1]) = split(parts[part]);
      });
      parts = std::move(halves);
    }
    exec.run(parts.size(), [&](std::size_t part, std::size_t /*lane*/) { sort(parts[part]); });

    weighted_points result{matrix<double>::for_overwrite(order_.size(), set_->points.columns()),
                           std::vector<double>(order_.size())};
    for (std::size_t at = 0; at < order_.size(); ++at) {
      std::ranges::copy(set_->points.row(order_[at].point), result.points.row(at).begin());
      result.weights[at] = set_->weights[order_[at].point];
    }
    return result;
  }

 private:
  struct entry {
    float key;
    std::uint32_t point;
  };

  // NOLINTNEXTLINE(misc-no-recursion)
  void sort(std::span<entry> part) const {
    if (part.size() <= leaf_) return;
    const auto [low, high] = split(part);
    sort(low);
    sort(high);
  }

  [[nodiscard]] std::pair<std::span<entry>, std::span<entry>> split(std::span<entry> part) const {
    if (part.size() <= leaf_) return {part, {}};
    const matrix<double>& points = set_->points;
    const std::size_t step = part.size() / 64 + 1;
    std::size_t widest = 0;
    double most_spread = 0;
    for (std::size_t dimension = 0; dimension < points.columns(); ++dimension) {
      const double base = points(part[0].point, dimension);
      double sum = 0;
      double squares = 0;
      for (std::size_t at = 0; at < part.size(); at += step) {
        const double gap = points(part[at].point, dimension) - base;
        sum += gap;
        squares += gap * gap;
      }
      const double spread = squares - sum * sum / static_cast<double>(divide_up(part.size(), step));
      if (spread > most_spread) std::tie(widest, most_spread) = std::pair{dimension, spread};
    }
    for (entry& each : part) each.key = static_cast<float>(points(each.point, widest));
    // Whole warps' worth go to the left for as long as possible.
    const std::size_t unit = part.size() > 32 * leaf_ ? 32 * leaf_ : std::bit_floor((part.size() - 1) / leaf_) * leaf_;
    const std::size_t left = divide_up(part.size(), unit) / 2 * unit;
    std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(left), {}, &entry::key);
    return {part.first(left), part.subspan(left)};
  }

  const weighted_points* set_;
  std::size_t leaf_;
  std::vector<entry> order_;
};

/// Replaces each run of `leaf` points by their mean, with their weight.
inline weighted_points merge_leaves(const weighted_points& set, std::size_t leaf) {
  weighted_points means{{divide_up(set.size(), leaf), set.points.columns()},
                        std::vector<double>(divide_up(set.size(), leaf))};
  for (std::size_t point = 0; point < set.size(); ++point) {
    const double weight = set.weights[point];
    const double mass = means.weights[point / leaf] += weight;
    const double share = mass > 0 ? weight / mass : 1;
    for (std::size_t dimension = 0; dimension < set.points.columns(); ++dimension) {
      double& mean = means.points(point / leaf, dimension);
      mean += share * (set.points(point, dimension) - mean);
    }
  }
  return means;
}

}  // namespace hyperlz::detail
