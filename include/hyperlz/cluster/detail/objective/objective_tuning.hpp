#pragma once

#include <algorithm>
#include <cstddef>

namespace hyperlz::detail {

/// Work is points times centres times dimensions.
struct objective_tuning {
  /// Past this, a box is as near to every centre as to any.
  static constexpr std::size_t most_boxed_dimensions = 12;

  /// Points in the caller's order seldom lie together, so their boxes pay only against this many centres.
  static constexpr std::size_t least_centres_for_unsorted_boxes = 1024;

  /// From here on, a run of sorted bundles repays a shortlist of its own.
  static constexpr std::size_t least_centres_for_shortlist = 96;

  /// Up to here the mean of a kd-leaf stands in well for its points.
  static constexpr std::size_t most_merged_dimensions = 3;

  static constexpr std::size_t most_layers = 3;
  static constexpr std::size_t layer_ratio = 4;             ///< Of one layer's leaves to those of the one before
  static constexpr std::size_t least_means_a_cluster = 16;  ///< With fewer, a search more often misses the best minimum

  /// From here on, a GPU's assignment is bound by loads unless it takes the shape of a matrix product.
  static constexpr std::size_t least_dense_dimensions = 16;

  /// Of a pass on GPUs: enough warps to fill one, and few enough to add up on the host.
  static constexpr std::size_t most_device_runs = 8192;

  /// The parts of a pass on the host. It depends on the problem alone, so that any number of lanes adds alike.
  static constexpr std::size_t host_chunks(std::size_t points, std::size_t clusters, std::size_t dimensions) {
    const std::size_t by_work = points * clusters * (dimensions + 2) >> (dimensions <= 4 ? 20 : 18);
    const std::size_t by_memory = (std::size_t{1} << 25) / (clusters * (dimensions + 1));
    return std::clamp<std::size_t>(std::min({by_work, by_memory, points / 256}), 1, 128);
  }
};

}  // namespace hyperlz::detail
