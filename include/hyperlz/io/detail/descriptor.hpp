#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace hyperlz::detail {

/// A file that is open for writing, and that names itself in its errors.
class descriptor {
 public:
  descriptor() = default;

  /// `number` is what `open` or `dup` returned.
  descriptor(int number, std::string name) : number_{number}, name_{std::move(name)} { check(number >= 0); }
  descriptor(const descriptor&) = delete;
  descriptor& operator=(const descriptor&) = delete;
  descriptor(descriptor&& other) noexcept { *this = std::move(other); }
  descriptor& operator=(descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int number() const { return number_; }

  void check(bool succeeded) const {
    if (!succeeded) throw io_error{name_ + ": cannot write: " + std::generic_category().message(errno)};
  }

  /// At `offset`, or at the file's own position if that is negative.
  void write(std::string_view bytes, ::off_t offset = -1) const {
    for (std::size_t done = 0; done < bytes.size();) {
      const ::ssize_t written =
          offset < 0 ? ::write(number_, &bytes[done], bytes.size() - done)
                     : ::pwrite(number_, &bytes[done], bytes.size() - done, offset + static_cast<::off_t>(done));
      check(written >= 0);
      done += static_cast<std::size_t>(written);
    }
  }

  /// False if the file ends first.
  [[nodiscard]] bool read(std::span<char> out, ::off_t offset) const {
    return ::pread(number_, out.data(), out.size(), offset) == static_cast<::ssize_t>(out.size());
  }

  void close() { check(::close(std::exchange(number_, -1)) == 0); }

 private:
  int number_ = -1;
  std::string name_;
};

/// A file that a result will replace. A link is followed, and the result gets the old file's permissions.
struct replaced_file {
  std::filesystem::path path;
  ::mode_t mode = 0666;
  bool exists = false;

  explicit replaced_file(const std::filesystem::path& named)
      : path{std::filesystem::is_symlink(named) ? std::filesystem::weakly_canonical(named) : named} {
    struct stat old{};
    exists = ::stat(path.c_str(), &old) == 0;
    if (exists) mode = old.st_mode & 0777;
    if (exists && ::access(path.c_str(), W_OK) != 0) descriptor{-1, named.string()}.close();
  }

  /// Opens a file that will hold the result, and lets no more users read it than can read the old one.
  [[nodiscard]] int open(const std::filesystem::path& draft, int flags) const {
    const int number = ::open(draft.c_str(), flags | O_CLOEXEC, mode);
    if (exists && number >= 0) ::fchmod(number, mode);
    return number;
  }
};

}  // namespace hyperlz::detail
