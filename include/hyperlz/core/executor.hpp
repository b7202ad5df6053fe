#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>

namespace hyperlz {

/// Runs tasks on lanes. `run(count, task)` calls `task(index, lane)` once for each index below `count`, with
/// `lane < lanes()` and no two calls at once on one lane. It returns when all are done, or rethrows the
/// first failure once the running ones are.
template <class T>
concept executor = requires(T& exec, std::size_t count, void (*task)(std::size_t, std::size_t)) {
  { exec.lanes() } -> std::convertible_to<std::size_t>;
  exec.run(count, task);
};

namespace gpu {
struct stream;
class device_ref;
}  // namespace gpu

/// An executor whose lanes drive GPUs. Lane i is on device `device_of(i)`, which is i for the first `devices()` lanes.
/// A task queues its work on its lane's `queue`, and ends when that is idle.
///
/// - `for_each_device(task)` calls `task(device, queue(device))` for each device.
/// - `host()` runs the CPU's share of a job.
/// - `staging(lane, bytes)` is pinned host memory, valid until the lane next asks for some.
/// - `memory_limit()` is the memory that a job may take on each device.
template <class T>
concept device_executor =
    executor<T> && requires(T& exec, std::size_t number, void (*task)(std::size_t, const gpu::stream&)) {
      { exec.devices() } -> std::convertible_to<std::size_t>;
      { exec.device_of(number) } -> std::convertible_to<std::size_t>;
      { exec.queue(number) } -> std::same_as<const gpu::stream&>;
      exec.for_each_device(task);
      { exec.host() } -> executor;
      { exec.staging(number, number) } -> std::same_as<std::span<std::byte>>;
      { exec.memory_limit() } -> std::convertible_to<std::size_t>;
    };

namespace detail {

template <executor Executor>
auto& host_of(Executor& exec) {
  if constexpr (device_executor<Executor>) {
    return exec.host();
  } else {
    return exec;
  }
}

template <executor Executor>
std::optional<std::size_t> device_memory_of(Executor& exec) {
  if constexpr (device_executor<Executor>) {
    return exec.memory_limit();
  } else {
    return std::nullopt;
  }
}

/// Waits for what the caller has queued, if the executor is bound to a stream of theirs.
template <executor Executor>
void await_caller(Executor& exec) {
  if constexpr (requires { exec.caller().wait(); }) exec.caller().wait();
}

/// `gpu::device_ref`, named so that a `.hpp` can reach a template that only a `.cuh` defines.
template <executor Executor>
using device_ref_for = std::enable_if_t<device_executor<Executor>, gpu::device_ref>;

}  // namespace detail
}  // namespace hyperlz
