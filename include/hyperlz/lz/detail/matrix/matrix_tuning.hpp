#pragma once

#include <cstddef>
#include <hyperlz/lz/searcher.hpp>

namespace hyperlz::detail {

struct matrix_tuning {
  /// What a pair costs beside the symbols of its Y.
  static constexpr std::size_t pair_overhead = 16;

  /// A core's tiles are many, so that all cores end together. A device's are few and large, to repay their launches.
  /// Both are cut at whole warps of columns.
  static constexpr tile_shape host_tiles{16, 1ULL << 18, 1ULL << 27, 1U << 12, 1U << 16, 1, 32};
  static constexpr tile_shape device_tiles{1, 1ULL << 24, 1ULL << 33, 1U << 14, 1U << 20, 4, 32};

  /// Of a block that waits in a buffer: large enough to fill a device, at a few hundred megabytes.
  static constexpr std::size_t most_buffered_items = 5120;

  /// About a second's work for one lane, so that an interrupted run loses little.
  static constexpr double short_step(bool on_device) { return on_device ? 0x1p36 : 0x1p31; }
};

}  // namespace hyperlz::detail
