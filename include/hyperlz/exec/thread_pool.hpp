#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <hyperlz/exec/serial.hpp>
#include <mutex>
#include <thread>
#include <vector>

namespace hyperlz {

/// Deals tasks, in order, to whichever thread is free. The caller of `run` is lane 0.
/// A `run` that finds the pool busy, such as one from inside a task, does its tasks by itself.
class thread_pool {
 public:
  /// `threads` counts the caller; 0 means one for each hardware thread.
  explicit thread_pool(std::size_t threads = 0)
      : lanes_{threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency())} {}

  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;
  thread_pool(thread_pool&&) = delete;
  thread_pool& operator=(thread_pool&&) = delete;

  ~thread_pool() {
    {
      const std::scoped_lock lock{mutex_};
      closing_ = true;
    }
    posted_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  [[nodiscard]] std::size_t lanes() const { return lanes_; }

  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) {
    if (count <= 1 || lanes_ == 1 || busy_.exchange(true)) {
      serial::run(count, task);
      return;
    }
    batch work{.task = std::cref(task), .count = count};
    share(work);
    busy_ = false;
    if (work.failure) std::rethrow_exception(work.failure);
  }

 private:
  struct batch {
    std::function<void(std::size_t, std::size_t)> task;
    std::size_t count = 0;
    std::atomic<std::size_t> next{0};
    std::exception_ptr failure{};  // guarded by mutex_, as is `helpers`
    std::size_t helpers = 0;
  };

  void share(batch& work) noexcept {
    try {
      // Threads start on demand, so that a small job never pays for them.
      while (workers_.size() + 1 < std::min(lanes_, work.count)) {
        workers_.emplace_back([this, lane = workers_.size() + 1] { serve(lane); });
      }
    } catch (...) {
      work.failure = std::current_exception();
      return;
    }
    std::unique_lock lock{mutex_};
    current_ = &work;
    lock.unlock();
    posted_.notify_all();
    drain(work, 0);
    lock.lock();
    current_ = nullptr;
    finished_.wait(lock, [&] { return work.helpers == 0; });
  }

  void serve(std::size_t lane) {
    std::unique_lock lock{mutex_};
    while (true) {
      posted_.wait(lock, [&] { return closing_ || (current_ != nullptr && current_->next < current_->count); });
      if (closing_) return;
      batch& work = *current_;
      ++work.helpers;
      lock.unlock();
      drain(work, lane);
      lock.lock();
      if (--work.helpers == 0) finished_.notify_one();
    }
  }

  void drain(batch& work, std::size_t lane) {
    try {
      for (std::size_t index = work.next++; index < work.count; index = work.next++) work.task(index, lane);
    } catch (...) {
      work.next = work.count;
      const std::scoped_lock lock{mutex_};
      if (!work.failure) work.failure = std::current_exception();
    }
  }

  std::size_t lanes_;
  std::atomic<bool> busy_{false};
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  batch* current_ = nullptr;
  bool closing_ = false;
};

}  // namespace hyperlz
