#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/executor.hpp>

namespace hyperlz::python {

/// Another executor's lanes, which start no task once `stop` is set.
template <executor Executor>
struct stoppable {
  Executor* exec;
  const std::atomic<bool>* stop;

  [[nodiscard]] std::size_t lanes() const { return exec->lanes(); }

  void check() const {
    if (stop->load(std::memory_order_relaxed)) throw cancelled{};
  }

  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) const {
    exec->run(count, [&, this](std::size_t index, std::size_t lane) {
      check();
      task(index, lane);
    });
  }
};

}  // namespace hyperlz::python
