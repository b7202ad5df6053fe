#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <hyperlz/core/kernel_files.hpp>
#include <limits>
#include <string>

namespace hyperlz {

inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

namespace detail {

inline std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

/// What a control group, of version 2 or 1, still allows. Cached files can be dropped, so they do not count.
inline std::size_t room_in_group(const std::string& group) {
  const std::size_t limit =
      kernel_number(group + "/memory.max", "", kernel_number(group + "/memory.limit_in_bytes", "", unlimited));
  if (limit == unlimited) return limit;
  return left_of(limit,
                 kernel_number(group + "/memory.stat", "anon", kernel_number(group + "/memory.stat", "total_rss", 0)));
}

/// Such as "1.5 GiB".
inline std::string describe_bytes(double bytes) {
  constexpr std::array<const char*, 5> units{" bytes", " KiB", " MiB", " GiB", " TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  std::array<char, 32> text{};
  return std::string{text.data(), std::to_chars(text.data(), text.data() + text.size(), bytes, std::chars_format::fixed,
                                                unit == 0 ? 0 : 1)
                                      .ptr} +
         units[unit];
}

}  // namespace detail

/// The host memory that this process can still take: the least of what is free, what its container allows and
/// what its limit on address space allows. It is `unlimited` on systems other than Linux.
inline std::size_t available_memory() {
  constexpr std::size_t kibibyte = 1024;
  std::size_t room = kibibyte * detail::kernel_number("/proc/meminfo", "MemAvailable:", unlimited / kibibyte);
  room = std::min(room, detail::left_of(detail::kernel_number("/proc/self/limits", "address", unlimited, 1),
                                        kibibyte * detail::kernel_number("/proc/self/status", "VmSize:", 0)));
  for (const std::string& group : detail::control_groups("memory")) room = std::min(room, detail::room_in_group(group));
  return room;
}

/// `limit`, or where that is 0, most of what is available. A job that `needs` little is spared the asking.
inline std::size_t memory_budget(std::size_t limit, double needs) {
  constexpr std::size_t little = std::size_t{32} << 20;
  if (limit != 0) return limit;
  return needs <= little ? little : available_memory() / 10 * 9;
}

}  // namespace hyperlz
