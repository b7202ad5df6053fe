#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/sequence.hpp>
#include <span>
#include <string>
#include <system_error>

namespace hyperlz::io {

enum class compression : bool {
  none,      ///< The bytes as they are stored
  may_gzip,  ///< Expanded if they are gzip, of any number of members
};

/// A file or a pipe, read once from start to end. The path `-` is standard input.
class input_file {
 public:
  /// Past `freely_expanded` bytes, gzip data may expand by this factor at most.
  static constexpr std::size_t most_expansion = 250;
  static constexpr std::size_t freely_expanded = std::size_t{32} << 20;

  input_file(const std::filesystem::path& path, compression mode)
      : name_{path.string()},
        descriptor_{path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
    if (descriptor_ < 0) fail_with_errno();
    if (mode == compression::none) return;
    gzip_ = ::gzdopen(descriptor_, "rb");
    if (gzip_ == nullptr) {
      ::close(descriptor_);
      throw std::bad_alloc{};
    }
  }

  input_file(const input_file&) = delete;
  input_file& operator=(const input_file&) = delete;
  input_file(input_file&&) = delete;
  input_file& operator=(input_file&&) = delete;
  ~input_file() { gzip_ != nullptr ? ::gzclose(gzip_) : ::close(descriptor_); }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Fills `out` unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> out) {
    std::size_t filled = 0;
    while (filled < out.size()) {
      const std::size_t got = read_some(out.subspan(filled, std::min<std::size_t>(out.size() - filled, 1U << 22)));
      if (got == 0) break;
      filled += got;
    }
    return filled;
  }

  /// False if a file is too small to hold so many bytes, even at gzip's best ratio.
  [[nodiscard]] bool may_hold(std::size_t bytes) const {
    constexpr std::size_t best_ratio = 1032;
    const struct stat about = status();
    return !S_ISREG(about.st_mode) ||
           bytes / (is_expanded() ? best_ratio : 1) <= static_cast<std::size_t>(about.st_size);
  }

  /// The rest of the file, as one item. Throws `limit_error` as soon as it is known to be too long for one.
  std::string read_item() {
    const auto stored = static_cast<std::size_t>(status().st_size);
    if (stored > max_sequence_length) detail::refuse_long_item(name_);
    std::string bytes;
    for (std::size_t room = stored + 1; bytes.size() <= max_sequence_length; room = 2 * room + 4096) {
      const std::size_t filled = bytes.size();
      bytes.resize(std::min(room, max_sequence_length + 1));
      const std::size_t got = read(std::span{bytes}.subspan(filled));
      if (filled + got == bytes.size()) continue;
      bytes.resize(filled + got);
      return bytes;
    }
    detail::refuse_long_item(name_);
  }

 private:
  [[nodiscard]] bool is_expanded() const { return gzip_ != nullptr && ::gzdirect(gzip_) == 0; }

  [[nodiscard]] struct stat status() const {
    struct stat about{};
    if (::fstat(descriptor_, &about) != 0) fail_with_errno();
    return about;
  }

  [[noreturn]] void fail_with_errno() const {
    throw io_error{name_ + ": cannot read: " + std::generic_category().message(errno)};
  }

  std::size_t read_some(std::span<char> out) {
    if (gzip_ == nullptr) {
      const ::ssize_t got = ::read(descriptor_, out.data(), out.size());
      if (got < 0) fail_with_errno();
      return static_cast<std::size_t>(got);
    }
    const int got = ::gzread(gzip_, out.data(), static_cast<unsigned>(out.size()));
    int status = Z_OK;
    ::gzerror(gzip_, &status);
    if (status == Z_ERRNO) fail_with_errno();
    if (status == Z_BUF_ERROR) throw input_error{name_ + ": the gzip data is cut short"};
    if (status != Z_OK || got < 0) throw input_error{name_ + ": the gzip data is damaged"};
    // Real data shrinks by 5 or 50 times, and only one thing repeated by the hundreds.
    expanded_ += static_cast<std::size_t>(got);
    if (expanded_ > freely_expanded && expanded_ / most_expansion > static_cast<std::size_t>(::gzoffset(gzip_)) &&
        ::gzoffset(gzip_) >= 0) {
      throw limit_error{name_ + ": the gzip data expands more than " + std::to_string(most_expansion) +
                        " times; if that is right, expand it first"};
    }
    return static_cast<std::size_t>(got);
  }

  std::string name_;
  int descriptor_;
  gzFile gzip_ = nullptr;
  std::size_t expanded_ = 0;
};

}  // namespace hyperlz::io
