#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/simd/instruction_set.hpp>
#include <type_traits>

namespace hyperlz {

/// Any executor behind one type, so that large algorithms are compiled once. The executor must outlive it.
/// By default it is `serial`.
class executor_ref {
  using task_type = std::function<void(std::size_t, std::size_t)>;

 public:
  executor_ref() = default;

  template <executor Executor>
    requires(!std::same_as<std::remove_const_t<Executor>, executor_ref>)
  executor_ref(Executor& exec)
      : lanes_{exec.lanes()},
        peers_{detail::peers_of(exec)},
        run_{[&exec](std::size_t count, const task_type& task) { exec.run(count, task); }} {}

  [[nodiscard]] std::size_t lanes() const { return lanes_; }
  [[nodiscard]] const communicator& peers() const { return peers_; }

  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) const {
    if (!run_) return serial::run(count, task);
    run_(count, [&task, most = detail::instructions_in_use()](std::size_t index, std::size_t lane) {
      const detail::instruction_scope as_the_caller{most};
      task(index, lane);
    });
  }

 private:
  std::size_t lanes_ = 1;
  communicator peers_;
  std::function<void(std::size_t, const task_type&)> run_;
};

}  // namespace hyperlz
