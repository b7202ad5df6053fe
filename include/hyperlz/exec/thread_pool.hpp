#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <hyperlz/exec/available_threads.hpp>
#include <hyperlz/exec/detail/wakeup.hpp>
#include <hyperlz/exec/serial.hpp>
#include <thread>
#include <vector>

namespace hyperlz {

/// Deals tasks, in order, to whichever thread is free. The caller of `run` is lane 0.
/// A `run` that finds the pool busy, such as one from inside a task, does its tasks by itself.
class thread_pool {
 public:
  /// `threads` counts the caller; 0 means `available_threads()`.
  explicit thread_pool(std::size_t threads = 0) : lanes_{threads != 0 ? threads : available_threads()} {}

  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;
  thread_pool(thread_pool&&) = delete;
  thread_pool& operator=(thread_pool&&) = delete;

  ~thread_pool() {
    closing_ = true;
    posted_.notify();
    for (std::thread& worker : workers_) worker.join();
  }

  [[nodiscard]] std::size_t lanes() const { return lanes_; }

  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) {
    if (count <= 1 || lanes_ == 1 || busy_.exchange(true)) {
      serial::run(count, task);
      return;
    }
    batch work{.task = [&task](std::size_t index, std::size_t lane) { task(index, lane); }, .count = count};
    share(work);
    busy_ = false;
    if (work.failure) std::rethrow_exception(work.failure);
  }

 private:
  struct batch {
    std::function<void(std::size_t, std::size_t)> task;
    std::size_t count = 0;
    std::atomic<std::size_t> next{0};
    std::atomic<bool> failed{false};
    std::exception_ptr failure{};  // written by whoever sets `failed`
  };

  void share(batch& work) noexcept {
    current_ = &work;
    ++batches_;
    posted_.notify();
    attempt(work, [&, this] {
      // Threads start on demand, so that a small job never pays for them.
      while (workers_.size() + 1 < std::min(lanes_, work.count) && work.next < work.count) {
        workers_.emplace_back([this, lane = workers_.size() + 1] { serve(lane); });
      }
    });
    drain(work, 0);
    // A worker that counts itself in after this finds no batch, so it is safe not to wait for it.
    current_ = nullptr;
    finished_.wait_until([&, this] { return helpers_ == 0; });
  }

  void serve(std::size_t lane) {
    while (!closing_) {
      const std::size_t seen = batches_;
      ++helpers_;
      if (batch* work = current_) drain(*work, lane);
      if (--helpers_ == 0) finished_.notify();
      posted_.wait_until([&, this] { return batches_ != seen || closing_; });
    }
  }

  static void drain(batch& work, std::size_t lane) {
    attempt(work, [&] {
      for (std::size_t index = work.next++; index < work.count; index = work.next++) work.task(index, lane);
    });
  }

  template <std::invocable Action>
  static void attempt(batch& work, const Action& action) noexcept {
    try {
      action();
    } catch (...) {
      work.next = work.count;
      if (!work.failed.exchange(true)) work.failure = std::current_exception();
    }
  }

  std::size_t lanes_;
  std::vector<std::thread> workers_;
  std::atomic<bool> busy_{false};
  std::atomic<bool> closing_{false};
  std::atomic<batch*> current_{nullptr};
  std::atomic<std::size_t> batches_{0};
  std::atomic<std::size_t> helpers_{0};
  detail::wakeup posted_;
  detail::wakeup finished_;
};

}  // namespace hyperlz
