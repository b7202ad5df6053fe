#pragma once

#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/lz/detail/suffix/suffix_index.hpp>

namespace hyperlz::detail {

/// Items that are indexed together, their positions numbered end to end. The suffixes of an item take the
/// same range of ranks as of positions.
struct item_batch {
  const suffix_index* items;
  const std::uint32_t* offsets;  ///< One more than `count`
  std::uint32_t count;
  std::uint32_t symbols;
  std::uint32_t longest;
  packing format;

  /// The item that holds a position or a rank.
  [[nodiscard]] __device__ std::uint32_t item_at(std::uint32_t position) const {
    return partition_index(0U, count - 1, [&, this](std::uint32_t item) { return offsets[item + 1] <= position; });
  }
};

}  // namespace hyperlz::detail
