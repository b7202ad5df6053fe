#pragma once

#include <concepts>
#include <cstddef>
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

/// An executor whose lanes drive an accelerator. `host()` runs the CPU's share of a job, and
/// `staging(lane, bytes)` is host memory that the lane's device can copy to at full speed. `memory_limit()` is
/// the memory that a job may take on each device.
template <class T>
concept device_executor = executor<T> && requires(T& exec, std::size_t size) {
  { exec.host() } -> executor;
  { exec.memory_limit() } -> std::convertible_to<std::size_t>;
  { exec.staging(size, size) } -> std::same_as<std::span<std::byte>>;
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

/// Picks an algorithm's implementation for an executor. A `.hpp` only declares the `Device` one.
template <executor Executor, class Host, class Device>
using host_or_device = std::conditional_t<device_executor<Executor>, Device, Host>;

}  // namespace detail
}  // namespace hyperlz
