#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/error.hpp>
#include <mutex>
#include <utility>

namespace hyperlz {

/// Work in arbitrary units. `done` never falls, and equals `total` in the last report.
struct progress {
  std::uint64_t done = 0;
  std::uint64_t total = 0;

  [[nodiscard]] double fraction() const {
    return total == 0 ? 1.0 : static_cast<double>(done) / static_cast<double>(total);
  }
};

/// Returns false to cancel. It is called from any of the executor's threads, but never twice at once.
using progress_callback = std::function<bool(progress)>;

struct run_options {
  progress_callback on_progress{};
  std::size_t memory = 0;  ///< The most host memory to take, in bytes; 0 is most of what is available
};

namespace detail {

/// Adds up the work that lanes finish, and turns a refusal into `cancelled`.
class progress_meter {
 public:
  progress_meter(const progress_callback& callback, std::uint64_t total) : callback_{&callback}, state_{0, total} {
    advance(0);
  }

  void advance(std::uint64_t work) {
    if (!*callback_) return;
    const std::scoped_lock lock{mutex_};
    state_.done = std::min(state_.total, state_.done + work);
    // A callback that throws has stopped the job too.
    if (!std::exchange(stopped_, true)) stopped_ = !(*callback_)(state_);
    if (stopped_) throw cancelled{};
  }

  /// Ask only while no lane is at work.
  [[nodiscard]] bool is_stopped() const { return stopped_; }

  void finish() {
    if (state_.done < state_.total) advance(state_.total);
  }

 private:
  const progress_callback* callback_;
  std::mutex mutex_;
  progress state_;
  bool stopped_ = false;
};

}  // namespace detail
}  // namespace hyperlz
