#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/io/detail/expanded_stream.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace hyperlz::io {

enum class compression : bool {
  none,    ///< The bytes as they are stored
  expand,  ///< Expanded if they are gzip, xz, bzip2 or zstd
};

/// A file or a pipe, read once from start to end. The path `-` is standard input.
class input_file {
 public:
  /// Compressed data may expand to `memory` bytes, or by default to half of the memory that is available.
  explicit input_file(const std::filesystem::path& path, compression mode = compression::expand,
                      std::size_t memory = 0) {
    auto stored = std::make_unique<detail::stored_stream>(path);
    status_ = stored->status();
    is_expanded_ = mode == compression::expand && !detail::compression_of(stored->peek(10)).empty();
    bytes_ = is_expanded_ ? detail::expanded(std::move(stored), memory) : std::move(stored);
  }

  [[nodiscard]] const std::string& name() const { return bytes_->name(); }
  [[nodiscard]] const struct stat& status() const { return status_; }

  /// The next `size` bytes, or all that are left, without reading past them.
  std::string_view peek(std::size_t size) { return bytes_->peek(size); }

  /// Fills `out` unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> out) { return bytes_->read(out); }

  /// Whether it is a regular file that is read as it lies.
  [[nodiscard]] bool is_as_stored() const { return !is_expanded_ && S_ISREG(status_.st_mode); }

  /// False if the file is known to be too small for so many bytes.
  [[nodiscard]] bool may_hold(std::size_t bytes) const {
    return !is_as_stored() || bytes <= static_cast<std::size_t>(status_.st_size);
  }

  /// Reads what is left, so that damage at the end of compressed data is found.
  void finish() {
    for (std::string rest(1U << 12, '\0'); is_expanded_ && read(rest) != 0;) {
    }
  }

  /// The rest of the file, as one item. Throws `limit_error` as soon as it is known to be too long for one.
  std::string read_item() {
    const auto stored = static_cast<std::size_t>(status_.st_size);
    if (stored > max_sequence_length) detail::refuse_long_item(name());
    std::string bytes;
    for (std::size_t room = stored + 1; bytes.size() <= max_sequence_length; room = 2 * room + 4096) {
      const std::size_t filled = bytes.size();
      bytes.resize(std::min(room, max_sequence_length + 1));
      const std::size_t got = read(std::span{bytes}.subspan(filled));
      if (filled + got == bytes.size()) continue;
      bytes.resize(filled + got);
      return bytes;
    }
    detail::refuse_long_item(name());
  }

 private:
  std::unique_ptr<detail::byte_stream> bytes_;
  struct stat status_{};
  bool is_expanded_ = false;
};

}  // namespace hyperlz::io
