#pragma once

#include <unistd.h>

#include <cerrno>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace hyperlz::detail {

/// Makes a system call again for as long as signals interrupt it.
template <std::invocable Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// An open file, which names itself when writing fails.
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
      const ::ssize_t written = uninterrupted([&, this] {
        return offset < 0 ? ::write(number_, &bytes[done], bytes.size() - done)
                          : ::pwrite(number_, &bytes[done], bytes.size() - done, offset + static_cast<::off_t>(done));
      });
      check(written >= 0);
      done += static_cast<std::size_t>(written);
    }
  }

  /// False if the file ends first.
  [[nodiscard]] bool read(std::span<char> out, ::off_t offset) const {
    for (std::size_t done = 0; done < out.size();) {
      const ::ssize_t got = uninterrupted(
          [&, this] { return ::pread(number_, &out[done], out.size() - done, offset + static_cast<::off_t>(done)); });
      if (got <= 0) return false;
      done += static_cast<std::size_t>(got);
    }
    return true;
  }

  /// Call before a rename, or a crash may leave the new name without its contents.
  void sync() const {
    check(uninterrupted([this] { return ::fsync(number_); }) == 0 || errno == EINVAL);
  }

  void close() { check(::close(std::exchange(number_, -1)) == 0); }

 private:
  int number_ = -1;
  std::string name_;
};

}  // namespace hyperlz::detail
