#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <hyperlz/cluster/detail/objective/objective_tuning.hpp>

namespace hyperlz::detail {

/// Chosen by measurement on TSPLIB and UCI sets. Margins are shares of the objective.
struct search_tuning {
  static constexpr std::size_t pool = 7;
  static constexpr double pool_spread = 0.005;      ///< How far above the best a member may be
  static constexpr double same = 5e-5;              ///< Closer solutions count as one
  static constexpr double record = 1e-4;            ///< A smaller gain does not renew the patience
  static constexpr double hopeless = 0.01;          ///< Above the pool after one round of smoothing
  static constexpr double worth_polishing = 0.003;  ///< Above the pool, for Hartigan's moves

  static constexpr double split_share = 0.1;  ///< Of moves. The rest relocate a centre.
  static constexpr double unite_share = 0.12;
  static constexpr double fresh_share = 0.8;      ///< Of those, with new seeds and not another of the pool
  static constexpr double least_strength = 0.12;  ///< Of the first τ, in units of `solution::length`
  static constexpr double most_strength = 0.5;
  static constexpr std::size_t most_smoothed_dimensions = 32;

  static constexpr std::size_t generation = 128;  ///< Moves at once on a GPU: about one a multiprocessor
  static constexpr std::size_t finalists = 16;
  static constexpr std::size_t opening_moves = 3;  ///< At most, before the first generation, while each one gains

  /// Moves without a record that end the search, at an effort of 1.
  static constexpr double patience(double clusters) { return 32 + 0.1 * clusters * clusters; }
  static constexpr double patience_in_batches = 3;
  /// Clusters of few points have more local minima, and their moves are cheap.
  static constexpr double patience_in_order(double points_a_cluster) {
    return std::clamp(38 / points_a_cluster, 1., 3.);
  }
  static constexpr double work = 3e10;  ///< About a second of one core
  static constexpr unsigned least_moves = 16;

  /// How many times one core's work a GPU may do with moves in batches.
  static constexpr double speed_in_batches = 16;

  /// Of one pass, as points times centres times dimensions. With more, one block a move is too slow.
  static constexpr std::size_t most_batched_work = std::size_t{1} << 24;

  /// The points that a large problem is searched on, and how many of them a kd-leaf's mean then stands for.
  static constexpr std::size_t sample_size(std::size_t clusters, std::size_t dimensions) {
    return std::max<std::size_t>(dimensions <= objective_tuning::most_merged_dimensions ? 1U << 17 : 1U << 16,
                                 256 * clusters);
  }
  static constexpr std::size_t leaf_size(std::size_t points, std::size_t clusters, std::size_t dimensions) {
    const std::size_t leaf = std::bit_floor(points / std::max<std::size_t>(2048, 64 * clusters));
    return dimensions <= objective_tuning::most_merged_dimensions && leaf >= 2 ? leaf : 1;
  }
};

}  // namespace hyperlz::detail
