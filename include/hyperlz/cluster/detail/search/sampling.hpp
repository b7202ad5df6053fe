#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/cluster/detail/objective/bundles.hpp>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/core/random.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <numeric>
#include <span>
#include <vector>

// A uniform sample loses rare far points, which may be most of the objective. So a point's chance grows with what it
// costs under rough centres, and its weight makes up for that (Feldman and Langberg, 2011).

namespace hyperlz::detail {

/// Some points of an objective, with weights that make them stand for all.
struct weighted_sample {
  std::vector<std::size_t> points;
  std::vector<double> weights;  ///< One a point, or none if all are 1

  [[nodiscard]] std::size_t size() const { return points.size(); }

  [[nodiscard]] weighted_points taken_from(const objective_function& f) const {
    return {f.rows(points), weights.empty() ? std::vector<double>(size(), 1) : weights};
  }
};

/// Up to `count` points, with their own weights. Those of no weight are left out, so that a few that have any cannot
/// be missed among them.
inline weighted_sample uniform_sample(const objective_function& f, std::size_t count, random_stream& random) {
  if (f.weights().empty()) return {random.spread_sample(f.size(), count), {}};
  std::vector<std::size_t> weighty;
  for (std::size_t point = 0; point < f.size(); ++point) {
    if (f.weight(point) > 0) weighty.push_back(point);
  }
  weighted_sample sample{random.spread_sample(weighty.size(), count), {}};
  for (std::size_t& point : sample.points) sample.weights.push_back(f.weight(point = weighty[point]));
  return sample;
}

/// The points' costs, counted and summed by their power of two.
struct cost_histogram {
  static constexpr std::size_t powers = 2048;

  std::array<double, powers> counts{};
  std::array<double, powers> sums{};

  void add(double cost) {
    const std::size_t power = (std::bit_cast<std::uint64_t>(cost) >> 52) % powers;
    ++counts[power];
    sums[power] += cost;
  }

  /// The factor at which the chances min(1, factor × cost) add up to about `wanted`. Points that are certain leave
  /// the rest to the others, so the farthest cannot hide the next farthest.
  [[nodiscard]] double factor_for(double wanted) const {
    double factor = 0;
    double below = 0;
    double certain = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (std::size_t power = 0; power + 1 < powers; ++power) {
      below += sums[power];
      certain -= counts[power];
      if (below > 0) factor = std::max(factor, (wanted - certain) / below);
    }
    return std::min(factor, 1e300);
  }
};

/// About `count` points. The result depends on neither the executor nor its lanes.
inline weighted_sample importance_sample(const executor_ref& exec, objective_function& f,
                                         const matrix<double>& rough_centres, std::size_t count,
                                         random_stream& random) {
  // Of the sample. The share by cluster keeps a far point that has a centre of its own, and so costs nothing.
  constexpr double evenly = 0.5;
  constexpr double by_cost = 0.375;
  constexpr double by_cluster = 0.125;

  const assignment seen{f, rough_centres};
  const auto cost_of = [&](std::size_t point) { return f.weight(point) * seen.to_nearest[point]; };
  const std::size_t blocks = std::min<std::size_t>(divide_up<std::size_t>(f.size(), 1U << 16), 64);
  const auto each_point = [&](std::size_t block, const auto& visit) {
    for (std::size_t point = block * f.size() / blocks, end = (block + 1) * f.size() / blocks; point < end; ++point) {
      if (f.weight(point) > 0) visit(point);
    }
  };

  std::vector<cost_histogram> costs(blocks);
  exec.run(blocks, [&](std::size_t block, std::size_t /*lane*/) {
    each_point(block, [&](std::size_t point) { costs[block].add(cost_of(point)); });
  });
  cost_histogram& all = costs.front();
  for (const cost_histogram& more : std::span{costs}.subspan(1)) {
    std::ranges::transform(all.counts, more.counts, all.counts.begin(), std::plus{});
    std::ranges::transform(all.sums, more.sums, all.sums.begin(), std::plus{});
  }
  const auto wanted = static_cast<double>(count);
  const double least_chance = evenly * wanted / std::accumulate(all.counts.begin(), all.counts.end(), 0.0);
  const double per_cost = all.factor_for(by_cost * wanted);
  std::vector<double> per_weight(rough_centres.rows());
  for (std::size_t centre = 0; centre < per_weight.size(); ++centre)
    per_weight[centre] = by_cluster * wanted / static_cast<double>(per_weight.size()) / seen.mass_of(centre);

  std::vector<weighted_sample> parts(blocks);
  exec.run(blocks, [&, seed = random.next()](std::size_t block, std::size_t /*lane*/) {
    random_stream own{seed, block};
    each_point(block, [&](std::size_t point) {
      const double chance =
          std::min(1.0, least_chance + per_cost * cost_of(point) + per_weight[seen.nearest[point]] * f.weight(point));
      if (own.uniform() >= chance) return;
      parts[block].points.push_back(point);
      parts[block].weights.push_back(f.weight(point) / chance);
    });
  });
  weighted_sample sample;
  for (const weighted_sample& part : parts) {
    sample.points.insert(sample.points.end(), part.points.begin(), part.points.end());
    sample.weights.insert(sample.weights.end(), part.weights.begin(), part.weights.end());
  }
  return sample;
}

}  // namespace hyperlz::detail
