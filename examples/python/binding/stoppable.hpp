#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/executor.hpp>

namespace hyperlz::python {

/// An `executor_ref` or a `gpu::device_ref` that starts no task once `stop` is set.
template <executor Reference>
class stoppable : public Reference {
 public:
  stoppable(const Reference& exec, const std::atomic<bool>* stop) : Reference{exec}, stop_{stop} {}

  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) const {
    Reference::run(count, [&task, stop = stop_](std::size_t index, std::size_t lane) {
      if (stop->load(std::memory_order_relaxed)) throw cancelled{};
      task(index, lane);
    });
  }

 private:
  const std::atomic<bool>* stop_;
};

}  // namespace hyperlz::python
