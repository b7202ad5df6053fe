#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/exec/detail/device_context.cuh>
#include <hyperlz/exec/thread_pool.hpp>
#include <mutex>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace hyperlz::gpu {

/// The number of usable devices: 0 where there is no GPU or no driver.
inline int device_count() noexcept {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  static_cast<void>(cudaGetLastError());
  return 0;
}

/// An executor over GPUs. Each has several lanes, a host thread and a stream each, so that its kernels
/// overlap with copies and with the host's share. Device memory is pooled until the set is destroyed, so keep
/// one set for many calls. Calls from several threads take turns; a task must not call back into its set.
class device_set {
 public:
  static constexpr std::size_t lanes_per_device = 12;

  /// Takes the given devices, or all if the list is empty; a device may be listed more than once.
  /// `memory` limits the bytes taken on each device; 0 is most of what is free now.
  /// Throws `cuda_error`, with the driver's reason, if there is none.
  explicit device_set(std::vector<int> ids = {}, std::size_t host_threads = 0, std::size_t memory = 0)
      : devices_{open(std::move(ids), memory)}, drivers_{lanes()}, host_{host_threads} {}

  [[nodiscard]] std::size_t devices() const { return devices_.size(); }
  [[nodiscard]] std::size_t lanes() const { return devices() * lanes_per_device; }
  [[nodiscard]] std::size_t memory_limit() const {
    std::size_t least = queue(0).memory_limit;
    for (std::size_t device = 1; device < devices(); ++device) least = std::min(least, queue(device).memory_limit);
    return least;
  }

  [[nodiscard]] thread_pool& host() { return host_; }

  /// The place in the set of a lane's device. The first lanes are on different devices.
  [[nodiscard]] std::size_t device_of(std::size_t lane) const { return lane % devices(); }
  [[nodiscard]] const stream& queue(std::size_t lane) const {
    return devices_[device_of(lane)].queue(lane / devices());
  }

  /// Pinned memory, valid until the lane next asks for some.
  [[nodiscard]] std::span<std::byte> staging(std::size_t lane, std::size_t bytes) {
    return devices_[device_of(lane)].staging(lane / devices(), bytes);
  }

  /// A task runs with its lane's device current, and ends when the lane's stream is idle.
  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) {
    const std::scoped_lock lock{turn_};
    drivers_.run(count, [&, this](std::size_t index, std::size_t lane) { on_lane(lane, [&] { task(index, lane); }); });
  }

  /// Calls `task(device, queue)` for all devices at once.
  template <std::invocable<std::size_t, const stream&> Task>
  void for_each_device(const Task& task) {
    const std::scoped_lock lock{turn_};
    drivers_.run(devices(), [&, this](std::size_t device, std::size_t /*thread*/) {
      on_lane(device, [&, this] { task(device, queue(device)); });
    });
  }

 private:
  static std::vector<detail::device_context> open(std::vector<int> ids, std::size_t memory) {
    int count = 0;
    check(cudaGetDeviceCount(&count), "find a GPU");
    if (ids.empty()) {
      ids.resize(static_cast<std::size_t>(count));
      std::iota(ids.begin(), ids.end(), 0);
    }
    std::vector<detail::device_context> contexts;
    for (const int id : ids) {
      if (id < 0 || id >= count) {
        throw input_error{"there is no GPU " + std::to_string(id) + "; the last is " + std::to_string(count - 1)};
      }
      contexts.emplace_back(id, lanes_per_device, memory, static_cast<std::size_t>(std::ranges::count(ids, id)));
    }
    return contexts;
  }

  template <std::invocable Work>
  void on_lane(std::size_t lane, const Work& work) {
    const detail::device_guard guard{queue(lane).context};
    try {
      work();
    } catch (...) {
      // Kernels may still be reading memory that the unwinding is about to free.
      cudaStreamSynchronize(queue(lane).handle);
      throw;
    }
    queue(lane).wait();
  }

  std::vector<detail::device_context> devices_;
  thread_pool drivers_;
  thread_pool host_;
  std::mutex turn_;
};

}  // namespace hyperlz::gpu
