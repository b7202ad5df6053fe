#pragma once

#include <zlib.h>
#ifdef HYPERLZ_HAS_LIBARCHIVE
#include <archive.h>
#endif

#include <cstddef>
#include <exception>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/io/detail/byte_stream.hpp>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace hyperlz::detail {

/// The compression that a file's first ten bytes name, or nothing.
inline std::string_view compression_of(std::string_view start) {
  using namespace std::string_view_literals;
  if (start.starts_with("\x1F\x8B\x08")) return "gzip";
  if (start.starts_with("\xFD\x37zXZ\0"sv)) return "xz";
  if (start.starts_with("BZh") && (start.ends_with("1AY&SY") || start.ends_with("\x17\x72\x45\x38\x50\x90")))
    return "bzip2";
  // pzstd starts with a frame that is to be skipped.
  return start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18") ? "zstd" : "";
}

/// What compressed bytes stand for. They may expand to `memory`, or where that is 0, to half of what is available.
class expanded_stream : public byte_stream {
 public:
  expanded_stream(std::unique_ptr<byte_stream> stored, std::string_view method, std::size_t memory)
      : byte_stream{stored->name()}, stored_{std::move(stored)}, method_{method}, limit_{memory} {}

 protected:
  std::span<char> next_block() { return {block_.data(), stored_->read(block_)}; }

  [[noreturn]] void fail(const std::string& cause) const {
    throw input_error{name() + ": the " + std::string{method_} + " data is " + cause};
  }

 private:
  virtual std::size_t expand(std::span<char> out) = 0;

  std::size_t read_some(std::span<char> out) final {
    constexpr std::size_t worth_asking = std::size_t{32} << 20;
    const std::size_t got = expand(out);
    expanded_ += got;
    if (limit_ == 0 && expanded_ > worth_asking) limit_ = available_memory() / 2 + worth_asking;
    if (limit_ == 0 || expanded_ <= limit_) return got;
    throw limit_error{name() + ": the " + std::string{method_} + " data expands past the " +
                      describe_bytes(static_cast<double>(limit_)) + " of memory that it may take"};
  }

  std::unique_ptr<byte_stream> stored_;
  std::string_view method_;
  std::size_t limit_;
  std::size_t expanded_ = 0;
  std::string block_ = std::string(1U << 16, '\0');
};

/// Any number of members. zlib's own reader takes a damaged member for the end, and knows nothing of BGZF.
class gzip_stream final : public expanded_stream {  // NOLINT(*-special-member-functions): its base cannot be copied
 public:
  gzip_stream(std::unique_ptr<byte_stream> stored, bool is_bgzf, std::size_t memory)
      : expanded_stream{std::move(stored), "gzip", memory}, is_bgzf_{is_bgzf} {
    constexpr int gzip_only = 16;
    if (::inflateInit2(&state_, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc{};
  }
  ~gzip_stream() override { ::inflateEnd(&state_); }

 private:
  std::size_t expand(std::span<char> out) override {
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = static_cast<uInt>(out.size());
    while (state_.avail_out != 0 && has_input()) {
      // Tapes and some archivers pad the end with zeros.
      if (!is_in_member_ && *state_.next_in == 0) {
        ++state_.next_in;
        --state_.avail_in;
        continue;
      }
      if (!is_in_member_) ::inflateReset(&state_);
      const int status = ::inflate(&state_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) fail("damaged");
      is_in_member_ = status == Z_OK;
    }
    return out.size() - state_.avail_out;
  }

  bool has_input() {
    if (state_.avail_in != 0) return true;
    const std::span<char> block = next_block();
    state_.next_in = reinterpret_cast<Bytef*>(block.data());
    state_.avail_in = static_cast<uInt>(block.size());
    if (!block.empty()) return true;
    if (is_in_member_) fail("cut short");
    if (is_bgzf_ && state_.total_out != 0) fail("cut short: it is BGZF, and lacks the empty block that ends that");
    return false;
  }

  z_stream state_{};
  bool is_bgzf_;
  bool is_in_member_ = false;
};

#ifdef HYPERLZ_HAS_LIBARCHIVE
/// xz, bzip2 and zstd.
class libarchive_stream final : public expanded_stream {
 public:
  libarchive_stream(std::unique_ptr<byte_stream> stored, std::string_view method, std::size_t memory)
      : expanded_stream{std::move(stored), method, memory} {
    if (!reader_) throw std::bad_alloc{};
    ::archive_read_support_filter_xz(reader_.get());
    ::archive_read_support_filter_bzip2(reader_.get());
    ::archive_read_support_filter_zstd(reader_.get());
    ::archive_read_support_format_raw(reader_.get());
    ::archive_read_support_format_empty(reader_.get());
    check(::archive_read_open(reader_.get(), this, nullptr, supply, nullptr) == ARCHIVE_OK);
    check(::archive_filter_code(reader_.get(), 0) != ARCHIVE_FILTER_NONE);
    ::archive_entry* entry = nullptr;
    const int status = ::archive_read_next_header(reader_.get(), &entry);
    is_empty_ = status == ARCHIVE_EOF;
    check(is_empty_ || status == ARCHIVE_OK);
  }

 private:
  static ::la_ssize_t supply(::archive* /*reader*/, void* self, const void** bytes) noexcept {
    libarchive_stream& stream = *static_cast<libarchive_stream*>(self);
    try {
      const std::span<char> block = stream.next_block();
      *bytes = block.data();
      stream.supplied_ += std::ssize(block);
      return std::ssize(block);
    } catch (...) {
      stream.failure_ = std::current_exception();
      return -1;
    }
  }

  void check(bool succeeded) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded) fail("damaged or cut short");
  }

  std::size_t expand(std::span<char> out) override {
    const ::la_ssize_t got = is_empty_ ? 0 : ::archive_read_data(reader_.get(), out.data(), out.size());
    // libarchive takes a damaged bzip2 member for the end.
    check(got > 0 || (got == 0 && ::archive_filter_bytes(reader_.get(), -1) == supplied_));
    return static_cast<std::size_t>(got);
  }

  std::exception_ptr failure_;
  ::la_int64_t supplied_ = 0;
  bool is_empty_ = false;
  std::unique_ptr<::archive, int (*)(::archive*)> reader_{::archive_read_new(), ::archive_read_free};
};
#endif

/// `stored` itself if it is not compressed.
inline std::unique_ptr<byte_stream> expanded(std::unique_ptr<byte_stream> stored, std::size_t memory) {
  const std::string start{stored->peek(14)};
  const std::string_view method = compression_of(std::string_view{start}.substr(0, 10));
  if (method.empty()) return stored;
  if (method == "gzip") {
    const bool is_bgzf = start.size() == 14 && (start[3] & 4) != 0 && start.ends_with("BC");
    return std::make_unique<gzip_stream>(std::move(stored), is_bgzf, memory);
  }
#ifdef HYPERLZ_HAS_LIBARCHIVE
  return std::make_unique<libarchive_stream>(std::move(stored), method, memory);
#else
  throw input_error{stored->name() + ": this build has no libarchive, and cannot expand " + std::string{method}};
#endif
}

}  // namespace hyperlz::detail
