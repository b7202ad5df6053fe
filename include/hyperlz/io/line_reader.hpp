#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/io/input_file.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hyperlz::io {

/// The lines of a text file, compressed or not. A line ends with LF, CRLF or CR, and a UTF-8 byte-order mark
/// is dropped.
class line_reader {
 public:
  explicit line_reader(input_file file) : file_{std::move(file)} {
    refill();
    if (buffer_.starts_with("\xEF\xBB\xBF")) begin_ = 3;
    if (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF")) {
      throw input_error{file_.name() + ":1: the text is UTF-16; save it as UTF-8"};
    }
  }

  /// The next line, without its end. It is valid until the next call.
  std::optional<std::string_view> next() {
    std::size_t end = find_break(begin_);
    // A CR at the very end of the buffer may be half of a CRLF.
    while (end + 1 >= buffer_.size() && !exhausted_) {
      const std::size_t length = end - begin_;
      if (length > max_sequence_length) detail::refuse_long_item(file_.name() + ":" + std::to_string(number_ + 1));
      refill();
      end = find_break(length);
    }
    if (begin_ == buffer_.size()) return std::nullopt;
    const std::string_view line{buffer_.data() + begin_, end - begin_};
    begin_ = std::min(buffer_.size(), end + (buffer_.compare(end, 2, "\r\n") == 0 ? 2 : 1));
    ++number_;
    return line;
  }

  /// Of the line last returned, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] std::string where() const { return file_.name() + ":" + std::to_string(number_); }

  [[noreturn]] void fail(const std::string& cause) const { throw input_error{where() + ": " + cause}; }

 private:
  /// The next LF is remembered, so that a file of CRs is not searched for one over and over.
  std::size_t find_break(std::size_t from) {
    if (next_feed_ < from || from == 0) next_feed_ = std::min(buffer_.find('\n', from), buffer_.size());
    return std::min(std::string_view{buffer_}.substr(0, next_feed_).find('\r', from), next_feed_);
  }

  void refill() {
    constexpr std::size_t block = std::size_t{1} << 16;
    buffer_.erase(0, begin_);
    begin_ = next_feed_ = 0;
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + block);
    const std::size_t got = file_.read(std::span{buffer_}.subspan(kept));
    buffer_.resize(kept + got);
    exhausted_ = got < block;
  }

  input_file file_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t next_feed_ = 0;
  std::size_t number_ = 0;
  bool exhausted_ = false;
};

}  // namespace hyperlz::io
