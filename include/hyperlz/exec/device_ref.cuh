#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/exec/stream.cuh>
#include <span>
#include <type_traits>
#include <vector>

namespace hyperlz::gpu {

/// Any `device_executor` behind one type, so that kernels are compiled once. The executor must outlive it.
class device_ref {
  using device_task = std::function<void(std::size_t, const stream&)>;

 public:
  template <device_executor Executor>
    requires(!std::same_as<std::remove_const_t<Executor>, device_ref>)
  device_ref(Executor& exec)
      : lanes_{exec},
        host_{exec.host()},
        devices_{exec.devices()},
        memory_limit_{exec.memory_limit()},
        caller_{exec.queue(0)},
        staging_{[&exec](std::size_t lane, std::size_t bytes) { return exec.staging(lane, bytes); }},
        for_each_device_{[&exec](const device_task& task) { exec.for_each_device(task); }} {
    caller_.handle = nullptr;
    for (std::size_t lane = 0; lane < exec.lanes(); ++lane) places_.push_back({exec.device_of(lane), exec.queue(lane)});
  }

  [[nodiscard]] std::size_t lanes() const { return lanes_.lanes(); }
  [[nodiscard]] std::size_t devices() const { return devices_; }
  [[nodiscard]] std::size_t device_of(std::size_t lane) const { return places_[lane].device; }
  [[nodiscard]] const stream& queue(std::size_t lane) const { return places_[lane].queue; }
  [[nodiscard]] const executor_ref& host() const { return host_; }
  [[nodiscard]] const communicator& peers() const { return lanes_.peers(); }
  [[nodiscard]] std::size_t memory_limit() const { return memory_limit_; }
  [[nodiscard]] std::span<std::byte> staging(std::size_t lane, std::size_t bytes) const {
    return staging_(lane, bytes);
  }

  template <std::invocable<std::size_t, std::size_t> Task>
  void run(std::size_t count, const Task& task) const {
    lanes_.run(count, task);
  }

  void for_each_device(const device_task& task) const { for_each_device_(task); }

  /// The caller's stream, on the first device: the default stream, unless `on_stream` named another.
  [[nodiscard]] const stream& caller() const { return caller_; }

 private:
  friend device_ref on_stream(device_ref devices, cudaStream_t caller);

  struct place {
    std::size_t device;
    stream queue;
  };

  executor_ref lanes_;
  executor_ref host_;
  std::size_t devices_;
  std::size_t memory_limit_;
  stream caller_;
  std::vector<place> places_;
  std::function<std::span<std::byte>(std::size_t, std::size_t)> staging_;
  std::function<void(const device_task&)> for_each_device_;
};

/// The same executor, in the order of a stream of yours. Each call first waits for what that stream holds, and returns
/// when its own work is done. Results in device memory are freed on that stream, so it must outlive them.
inline device_ref on_stream(device_ref devices, cudaStream_t caller) {
  devices.caller_.handle = caller;
  return devices;
}

}  // namespace hyperlz::gpu
