#pragma once

#include <chrono>
#include <hyperlz/exec/communicator.hpp>
#include <optional>

namespace hyperlz::detail {

/// When a fit must end; by default, never. Its ranks ask together, and get one answer.
struct deadline {
  using clock = std::chrono::steady_clock;

  std::optional<std::chrono::duration<double>> limit{};
  communicator peers{};
  clock::time_point start = clock::now();

  [[nodiscard]] bool is_within(std::chrono::duration<double> span) const {
    return limit && peers.any(clock::now() - start + span >= *limit);
  }

  [[nodiscard]] bool has_passed() const { return is_within({}); }

  /// For work that one rank does by itself.
  [[nodiscard]] deadline alone() const { return {limit, {}, start}; }
};

}  // namespace hyperlz::detail
