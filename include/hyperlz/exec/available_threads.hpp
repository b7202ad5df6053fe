#pragma once

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/kernel_files.hpp>
#include <string>
#include <thread>

namespace hyperlz {
namespace detail {

/// The cores' worth of time that a control group, of version 2 or 1, allows, up to `most`.
inline std::size_t cores_in_group(const std::string& group, std::size_t most) {
  const std::size_t quota = kernel_number(group + "/cpu.max", "", kernel_number(group + "/cpu.cfs_quota_us", "", 0));
  const std::size_t period =
      kernel_number(group + "/cpu.max", "", kernel_number(group + "/cpu.cfs_period_us", "", 0), 1);
  // No limit is "max" in version 2, and -1 in version 1.
  return quota == 0 || period == 0 || quota / period >= most ? most : divide_up(quota, period);
}

}  // namespace detail

/// The threads that can run at once, within this thread's affinity and a container's quota. `sharers` processes
/// on this machine divide the cores and the quota.
inline std::size_t available_threads(std::size_t sharers = 1) {
  static const std::size_t allowed = [] {
    std::size_t cores = std::thread::hardware_concurrency();
    for (const std::string& group : detail::control_groups("cpu")) cores = detail::cores_in_group(group, cores);
    return cores;
  }();
  std::size_t threads = allowed / sharers;
#ifdef __linux__
  if (::cpu_set_t mask; ::sched_getaffinity(0, sizeof mask, &mask) == 0)
    threads = std::min(threads, static_cast<std::size_t>(CPU_COUNT(&mask)));
#endif
  return std::max<std::size_t>(threads, 1);
}

}  // namespace hyperlz
