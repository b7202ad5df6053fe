#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace hyperlz::io {

/// Writes beside a file and takes its place on `commit`, so that a failed run leaves the old one intact.
/// A link is followed, and permissions are kept. Pipes, devices and `-`, for standard output, are written directly.
class output_file {
 public:
  explicit output_file(const std::filesystem::path& path) : name_{path == "-" ? "standard output" : path.string()} {
    struct stat old{};
    const bool exists = path != "-" && ::stat(path.c_str(), &old) == 0;
    if (path == "-" || (exists && is_standard_output(old))) {
      descriptor_ = ::dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(old.st_mode)) {
      descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
      target_ = std::filesystem::is_symlink(path) ? std::filesystem::weakly_canonical(path) : path;
      draft_ = target_.parent_path() / (".hyperlz-" + std::to_string(std::random_device{}()) + ".tmp");
      descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
      if (exists && descriptor_ >= 0) ::fchmod(descriptor_, old.st_mode & 0777);
    }
    if (descriptor_ < 0) fail();
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  output_file(output_file&&) = delete;
  output_file& operator=(output_file&&) = delete;

  ~output_file() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!draft_.empty()) ::unlink(draft_.c_str());
  }

  /// Not buffered: pass large pieces.
  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ::ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
      if (written < 0) fail();
      bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void commit() {
    if (::close(std::exchange(descriptor_, -1)) != 0) fail();
    if (!draft_.empty() && ::rename(draft_.c_str(), target_.c_str()) != 0) fail();
    draft_.clear();
  }

 private:
  static bool is_standard_output(const struct stat& file) {
    struct stat output{};
    return ::fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
  }

  [[noreturn]] void fail() const {
    throw io_error{name_ + ": cannot write: " + std::generic_category().message(errno)};
  }

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

}  // namespace hyperlz::io
