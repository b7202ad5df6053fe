#pragma once

#include <concepts>
#include <functional>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/distances.hpp>

namespace hyperlz {

/// What a matrix of distances may hold. `count_t` is for distances that are whole numbers.
template <class T>
concept matrix_value = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, count_t>;

/// Where a matrix goes, a block at a time. Its functions are called on the caller's thread.
template <matrix_value Value>
struct block_sink {
  /// Gets each finished block, whose values last until it returns.
  std::function<void(const tile&, matrix_view<const Value>)> take{};
  /// Says whether an earlier run finished a block, which may then be skipped.
  std::function<bool(const tile&)> is_done{};
  /// Room for the whole matrix. Without it, memory does not grow with the number of pairs.
  matrix_view<Value> storage{};
  /// Keeps each block to about a second's work, for a sink that saves progress.
  bool in_short_steps = false;

  /// Among several ranks, one with an empty sink counts for the others and gets nothing.
  [[nodiscard]] bool is_empty() const { return !take && storage.data() == nullptr; }
};

}  // namespace hyperlz
