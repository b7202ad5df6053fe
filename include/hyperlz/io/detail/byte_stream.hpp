#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <hyperlz/io/detail/descriptor.hpp>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace hyperlz::detail {

/// Bytes that are read once, from start to end, and can be looked at before that.
class byte_stream {
 public:
  explicit byte_stream(std::string name) : name_{std::move(name)} {}
  byte_stream(const byte_stream&) = delete;
  byte_stream& operator=(const byte_stream&) = delete;
  byte_stream(byte_stream&&) = delete;
  byte_stream& operator=(byte_stream&&) = delete;
  virtual ~byte_stream() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The next `size` bytes, or all that are left.
  std::string_view peek(std::size_t size) {
    const std::size_t held = ahead_.size();
    if (held < size) {
      ahead_.resize(size);
      ahead_.resize(held + fill(std::span{ahead_}.subspan(held)));
    }
    return std::string_view{ahead_}.substr(0, size);
  }

  /// Fills `out` unless the bytes end first, and returns their number.
  std::size_t read(std::span<char> out) {
    const std::size_t held = ahead_.copy(out.data(), out.size());
    ahead_.erase(0, held);
    return held + fill(out.subspan(held));
  }

 private:
  /// Returns 0 only at the end.
  virtual std::size_t read_some(std::span<char> out) = 0;

  std::size_t fill(std::span<char> out) {
    constexpr std::size_t step = std::size_t{1} << 22;
    std::size_t filled = 0;
    while (filled < out.size() && !has_ended_) {
      const std::size_t got = read_some(out.subspan(filled, std::min(out.size() - filled, step)));
      has_ended_ = got == 0;
      filled += got;
    }
    return filled;
  }

  std::string name_;
  std::string ahead_;
  bool has_ended_ = false;
};

/// A file or a pipe as it is stored. The path `-` is standard input.
class stored_stream final : public byte_stream {
 public:
  explicit stored_stream(const std::filesystem::path& path) : byte_stream{path.string()} {
    const int number =
        path == "-" ? ::dup(STDIN_FILENO) : uninterrupted([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); });
    check(number >= 0);
    file_ = {number, name()};
  }

  [[nodiscard]] struct stat status() const {
    struct stat about{};
    check(::fstat(file_.number(), &about) == 0);
    return about;
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) throw io_error{name() + ": cannot read: " + std::generic_category().message(errno)};
  }

  std::size_t read_some(std::span<char> out) override {
    const ::ssize_t got = uninterrupted([&, this] { return ::read(file_.number(), out.data(), out.size()); });
    check(got >= 0);
    return static_cast<std::size_t>(got);
  }

  descriptor file_;
};

}  // namespace hyperlz::detail
