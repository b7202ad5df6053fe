#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace hyperlz {

/// The sizes of tile that suit an index. Work is counted in symbols of Y, summed over pairs.
struct tile_shape {
  std::uint64_t tiles_per_lane;  ///< Enough that the last to finish leaves little idle
  std::uint64_t least_work;      ///< Enough to repay dealing a tile
  std::uint64_t most_work;       ///< Little enough for steady progress and a prompt cancel
  std::size_t most_columns;
  std::size_t most_pairs;    ///< Bounds a lane's buffer of counts
  std::size_t row_group;     ///< Rows come in multiples of this
  std::size_t column_group;  ///< Columns are cut at multiples of this
};

/// The bottom right corner of a rectangle of pairs, where the items are shortest, and the tiles to cut it into.
struct shaped_corner {
  tile pairs;
  tile_shape shape;
};

/// `complexities()` is c(S) for each item. `count(pairs, out, lane)` writes c(XY) for a tile, with `out(0, 0)` for its
/// first pair; lanes call it at the same time. In each of a tile's ranges the longest items come first.
///
/// An index may also state `preferred_tiles(whole)`, a `shaped_corner` or an optional one.
template <class T>
concept pair_index = requires(const T& index, const tile& pairs, matrix_view<count_t> out, std::size_t lane) {
  { index.complexities() } -> std::convertible_to<std::span<const count_t>>;
  index.count(pairs, out, lane);
};

/// Items that may be indexed together, and where.
struct job_size {
  std::size_t items = 0;
  std::size_t symbols = 0;   ///< In all items
  std::size_t longest = 0;   ///< Of one item
  std::size_t runs = 1;      ///< The items come in this many runs, each from longest to shortest
  std::size_t alphabet = 0;  ///< No less than the number of distinct symbols
  std::size_t lanes = 1;
  bool on_device = false;
};

/// The most bytes that building and using an index takes, on the host and on each device.
struct index_memory {
  std::size_t host = 0;
  std::size_t device = 0;
};

/// Indexes a job's items once. The executor and the items outlive the index.
///
/// - A searcher may state `memory(job_size)`, an `index_memory`, and jobs are then cut to keep to the memory limits.
///   One that does not is taken to need 16 bytes a symbol.
/// - With `static constexpr bool takes_device_memory = true`, the items' words and a tile's `out` may lie in device
///   memory, as a `gpu::replicated_index` allows. Any other searcher gets both in host memory.
template <class T, class Executor>
concept searcher = executor<Executor> && requires(const T& search, Executor& exec, const packed_corpus& items) {
  { search.index(exec, items) } -> pair_index;
};

/// Any `pair_index` behind one type. Its copies share the index.
class any_index {
 public:
  /// Holds what `make()` returns, which need not be movable.
  template <std::invocable Make>
    requires pair_index<std::invoke_result_t<Make>>
  [[nodiscard]] static any_index from(const Make& make) {
    using index_type = std::invoke_result_t<Make>;
    any_index result;
    if constexpr (std::same_as<index_type, any_index>) {
      result = make();
    } else {
      const std::shared_ptr<const index_type> index{new index_type(make())};
      const auto& counts = index->complexities();
      result.complexities_.assign(std::begin(counts), std::end(counts));
      result.count_ = [index](const tile& pairs, matrix_view<count_t> out, std::size_t lane) {
        index->count(pairs, out, lane);
      };
      if constexpr (requires(const tile& whole) { index->preferred_tiles(whole); })
        result.preferred_tiles_ = [index](const tile& whole) { return index->preferred_tiles(whole); };
    }
    return result;
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }
  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const { count_(pairs, out, lane); }

  [[nodiscard]] std::optional<shaped_corner> preferred_tiles(const tile& whole) const {
    return preferred_tiles_ ? preferred_tiles_(whole) : std::nullopt;
  }

 private:
  any_index() = default;

  std::vector<count_t> complexities_;
  std::function<void(const tile&, matrix_view<count_t>, std::size_t)> count_;
  std::function<std::optional<shaped_corner>(const tile&)> preferred_tiles_;
};

namespace detail {

/// The built-in searchers on GPUs, which lz/searchers.cuh defines.
template <class Devices>
struct device_searchers;

template <class Searcher>
index_memory memory_of(const Searcher& search, const job_size& job) {
  if constexpr (requires { search.memory(job); }) {
    return search.memory(job);
  } else {
    return job.on_device ? index_memory{.device = 16 * job.symbols} : index_memory{.host = 16 * job.symbols};
  }
}

inline std::size_t longest_length(const packed_corpus& items) {
  std::size_t longest = 0;
  for (std::size_t item = 0; item < items.size(); ++item) longest = std::max<std::size_t>(longest, items[item].size());
  return longest;
}

inline std::size_t symbols_in(const packed_corpus& items, item_range range) {
  std::size_t symbols = 0;
  for (std::size_t item = range.begin; item < range.end; ++item) symbols += items[item].size();
  return symbols;
}

/// Where `part` of a tile lies in the tile's values.
template <class T>
matrix_view<T> part_of(matrix_view<T> values, const tile& whole, const tile& part) {
  return values.block(part.rows.begin - whole.rows.begin, part.columns.begin - whole.columns.begin, part.rows.size(),
                      part.columns.size());
}

}  // namespace detail

}  // namespace hyperlz
