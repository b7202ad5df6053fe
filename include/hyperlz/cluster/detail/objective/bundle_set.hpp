#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/select.hpp>
#include <hyperlz/exec/executor_ref.hpp>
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

/// One dimension of a box: its middle, and its half width rounded up.
template <std::floating_point Real>
void write_side(Real low, Real high, Real* side) {
  side[0] = low / 2 + high / 2;
  side[1] = std::max(high - side[0], side[0] - low) * (1 + 4 * std::numeric_limits<Real>::epsilon());
}

/// The box around the boxes of `count` bundles.
template <std::floating_point Real>
HYPERLZ_APART std::array<Real, 2 * most_boxed_dimensions> box_around(const Real* bundles, std::size_t count,
                                                                     std::size_t dimensions, std::size_t width) {
  std::array<Real, 2 * most_boxed_dimensions> box{};
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    Real low = std::numeric_limits<Real>::max();
    Real high = -low;
    const Real* side = bundles + (dimensions + 1) * width + 2 * dimension;
    for (std::size_t bundle = 0; bundle < count; ++bundle, side += bundle_size(dimensions, width)) {
      low = lesser(low, side[0] - side[1]);
      high = greater(high, side[0] + side[1]);
    }
    const Real rounding = greater(-low, high) * std::numeric_limits<Real>::epsilon();
    write_side(low - rounding, high + rounding, &box[2 * dimension]);
  }
  return box;
}

/// Writes a bundle of the points from `first` on, in the units of `units`.
template <std::floating_point Real>
HYPERLZ_APART void write_bundle(const point_source& points, std::span<const double> weights, const frame& units,
                                std::size_t first, std::size_t width, bool boxed, Real* bundle) {
  const std::size_t dimensions = points.dimensions;
  const std::size_t count = std::min(width, points.size - first);
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    Real* row = bundle + dimension * width;
    for (std::size_t element = 0; element < count; ++element)
      row[element] = static_cast<Real>((points(first + element, dimension) - units.origin[dimension]) * units.scale);
    std::fill(row + count, row + width, row[0]);
    if (!boxed) continue;
    const auto [low, high] = std::ranges::minmax(std::span{row, count});
    write_side(low, high, bundle + (dimensions + 1) * width + 2 * dimension);
  }
  Real* row = bundle + dimensions * width;
  for (std::size_t element = 0; element < count; ++element)
    row[element] = weights.empty() ? 1 : static_cast<Real>(weights[first + element]);
  std::fill(row + count, row + width, 0);
}

template <std::floating_point Real>
buffer<Real> make_bundles(const weighted_points& set, std::size_t width, const executor_ref& exec = {}) {
  const std::size_t dimensions = set.points.columns();
  const std::size_t size = bundle_size(dimensions, width);
  const frame same{dimensions};
  constexpr std::size_t points_per_task = 8192;
  buffer<Real> bundles(divide_up(set.size(), width) * size);
  exec.run(divide_up(set.size(), points_per_task), [&](std::size_t task, std::size_t /*lane*/) {
    for (std::size_t first = task * points_per_task; first < std::min(set.size(), (task + 1) * points_per_task);
         first += width) {
      std::fill_n(&bundles[first / width * size], size, 0);
      write_bundle(set.source(), set.weights, same, first, width, dimensions <= most_boxed_dimensions,
                   &bundles[first / width * size]);
    }
  });
  return bundles;
}

/// Orders points as the leaves of a kd-tree, so that each aligned run of `leaf` × 2^n of them is compact.
class kd_sorter {
 public:
  kd_sorter(const weighted_points& set, std::size_t leaf)
      : set_{&set}, leaf_{leaf}, order_(set.size()), spare_(set.size()) {
    for (std::size_t point = 0; point < order_.size(); ++point) order_[point].point = static_cast<std::uint32_t>(point);
  }

  weighted_points sorted(const executor_ref& exec) && {
    std::vector<std::span<entry>> parts{order_};
    while (parts.size() < 2 * exec.lanes() && parts.front().size() > 4096 + leaf_) {
      std::vector<std::span<entry>> halves(2 * parts.size());
      exec.run(parts.size(), [&, this](std::size_t part, std::size_t /*lane*/) {
        std::tie(halves[2 * part], halves[2 * part + 1]) = split(parts[part]);
      });
      parts = std::move(halves);
    }
    weighted_points result{matrix<double>::for_overwrite(order_.size(), set_->points.columns()),
                           std::vector<double>(order_.size())};
    std::erase_if(parts, [](std::span<entry> part) { return part.empty(); });
    exec.run(parts.size(), [&, this](std::size_t part, std::size_t /*lane*/) {
      sort(parts[part]);
      for (const entry& each : parts[part]) {
        const auto at = static_cast<std::size_t>(&each - order_.data());
        std::ranges::copy(set_->points.row(each.point), result.points.row(at).begin());
        result.weights[at] = set_->weights[each.point];
      }
    });
    return result;
  }

 private:
  struct entry {
    float key;
    std::uint32_t point;
  };

  // NOLINTNEXTLINE(misc-no-recursion)
  void sort(std::span<entry> part) {
    if (part.size() <= leaf_) return;
    const auto [low, high] = split(part);
    sort(low);
    sort(high);
  }

  std::pair<std::span<entry>, std::span<entry>> split(std::span<entry> part) {
    if (part.size() <= leaf_) return {part, {}};
    const matrix<double>& points = set_->points;
    const std::size_t step = part.size() / (part.size() > 512 ? 64 : 16) + 1;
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
    select_nth(part, left, spare_.data() + (part.data() - order_.data()), [](const entry& each) { return each.key; });
    return {part.first(left), part.subspan(left)};
  }

  const weighted_points* set_;
  std::size_t leaf_;
  buffer<entry> order_;
  buffer<entry> spare_;
};

}  // namespace hyperlz::detail
