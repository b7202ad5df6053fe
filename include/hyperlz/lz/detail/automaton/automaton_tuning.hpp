#pragma once

#include <cstddef>
#include <hyperlz/lz/searcher.hpp>

namespace hyperlz::detail {

/// Times are nanoseconds on one core with AVX-512. `vector_cost` scales them for narrower registers.
struct automaton_tuning {
  /// Of one item's table: what a core's cache holds, and what a block's shared memory does.
  static constexpr std::size_t most_host_table_bytes = std::size_t{2} << 20;
  static constexpr std::size_t most_device_table_bytes = std::size_t{96} << 10;

  /// Beside a suffix array, fewer short items would not repay their tables or fill a device.
  static constexpr std::size_t least_items = 48;

  /// Fewer do not repay building a joint automaton, and a larger one misses the cache too often.
  static constexpr std::size_t least_joint_items = 128;
  static constexpr std::size_t most_joint_bytes = std::size_t{32} << 20;

  /// Of the tables that share one pass over the steps, which otherwise come from memory for every row.
  static constexpr std::size_t batched_table_bytes = std::size_t{512} << 10;

  /// Of one bit set. Its table may outgrow the cache a little where an automaton's would be many times as large.
  static constexpr std::size_t most_bit_set_words = 64;
  static constexpr std::size_t most_bit_set_bytes(bool is_periodic) { return (is_periodic ? 7U : 4U) << 18; }

  /// Where 32 Xs are walked together, tiles are that high, and wide enough to repay the build.
  static constexpr tile_shape joint_tiles{1, 1ULL << 23, 1ULL << 28, 1U << 14, 1U << 16, 32, 32};

  /// For a symbol of X, and for one of Y against all rows. `width` is that of a table's row.
  struct cost {
    double build;
    double walk;
  };

  static constexpr cost by_rows(double width, double rows) { return {20 + width / 10, 0.45 * rows}; }
  static constexpr cost by_bit_sets(double width, double words, double vector_cost) {
    return {3 + width / 500, vector_cost * (4 + 0.7 * words)};
  }
  /// A lane with only a tile or two also pays for touching the memory.
  static constexpr cost by_joint(double width, bool is_reused, double vector_cost) {
    return {(40 + width / 2) * (is_reused ? 1 : 2), 2 + 2 * vector_cost};
  }

  /// For one place of a group's items, which has `lags` earlier ones to compare with.
  static constexpr double by_lags(double lags, double vector_cost) { return 20 + vector_cost * lags / 3; }
};

}  // namespace hyperlz::detail
