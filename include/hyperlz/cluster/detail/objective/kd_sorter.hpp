#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundles.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/select.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace hyperlz::detail {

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
