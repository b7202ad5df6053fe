#pragma once

#include <concepts>
#include <cstddef>

namespace hyperlz {

/// Runs every task on the calling thread, in order.
struct serial {
  [[nodiscard]] static constexpr std::size_t lanes() { return 1; }

  template <std::invocable<std::size_t, std::size_t> Task>
  static void run(std::size_t count, const Task& task) {
    for (std::size_t index = 0; index < count; ++index) task(index, std::size_t{0});
  }
};

}  // namespace hyperlz
