#pragma once

#include <chrono>
#include <concepts>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace hyperlz::detail {

/// Waits for a condition on atomics. It polls for a moment first, because a job's batches follow each other
/// sooner than a sleeping thread wakes.
class wakeup {
 public:
  template <std::predicate Condition>
  void wait_until(const Condition& holds) {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds{200};
    while (std::chrono::steady_clock::now() < patience) {
      if (holds()) return;
      std::this_thread::yield();
    }
    std::unique_lock lock{mutex_};
    changed_.wait(lock, holds);
  }

  /// Call after changing what a condition reads.
  void notify() {
    // Taking the lock orders this after any waiter's last look at the condition.
    std::unique_lock{mutex_}.unlock();
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace hyperlz::detail
