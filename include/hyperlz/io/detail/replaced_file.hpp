#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <hyperlz/io/detail/descriptor.hpp>
#include <optional>
#include <string>
#include <system_error>

namespace hyperlz::detail {

inline bool is_same_file(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/// Whether `path` leads to the file that is open as `number`.
inline bool is_open_as(const std::filesystem::path& path, int number) {
  struct stat named{};
  struct stat open{};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(number, &open) == 0 && is_same_file(named, open);
}

inline bool names_descriptor(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::is_symlink(path, missing) &&
         std::filesystem::equivalent(path.parent_path(), "/proc/self/fd", missing);
}

/// Where a chain of links ends, even if nothing is there yet. The name of a descriptor ends it too.
inline std::filesystem::path link_target(const std::filesystem::path& named) {
  constexpr int most_links = 40;
  std::filesystem::path path = named;
  std::error_code missing;
  for (int links = 0; std::filesystem::is_symlink(path, missing) && !names_descriptor(path); ++links) {
    if (links == most_links) throw io_error{named.string() + ": cannot write: its links form a loop"};
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

/// The open descriptor that `path` stands for, as `-`, `/dev/stderr` and `/dev/fd/3` do.
inline std::optional<int> inherited_descriptor(const std::filesystem::path& path) {
  if (path == "-") return STDOUT_FILENO;
  if (const std::filesystem::path target = link_target(path); names_descriptor(target))
    return std::stoi(target.filename().string());
  for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
    if (is_open_as(path, number)) return number;
  }
  return std::nullopt;
}

/// A file that a result will replace. The result gets the old file's permissions, as far as `allowed` has them.
struct replaced_file {
  std::filesystem::path path;
  ::mode_t mode = 0666;
  bool exists = false;

  explicit replaced_file(const std::filesystem::path& named,
                         std::filesystem::perms allowed = std::filesystem::perms::all)
      : path{link_target(named)} {
    struct stat old{};
    exists = ::stat(path.c_str(), &old) == 0;
    mode = (exists ? old.st_mode : mode) & static_cast<::mode_t>(allowed);
    if (exists && ::access(path.c_str(), W_OK) != 0) descriptor{-1, named.string()}.close();
  }

  /// Opens a file that will hold the result, and lets no more users read it than can read the old one.
  [[nodiscard]] int open(const std::filesystem::path& draft, int flags) const {
    const int number = uninterrupted([&, this] { return ::open(draft.c_str(), flags | O_CLOEXEC, mode); });
    if (exists && number >= 0) ::fchmod(number, mode);
    return number;
  }
};

}  // namespace hyperlz::detail
