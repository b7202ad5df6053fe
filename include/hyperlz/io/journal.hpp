#pragma once

#include <sys/file.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <hyperlz/core/digest.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/io/detail/replaced_file.hpp>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace hyperlz::io {

/// The blocks of a long job that are finished, in the file `OUTPUT.partial`. It starts with `HLZPARTS`, a version
/// and the job's fingerprint; a file for another job or version is started afresh. Each record is a block's four
/// bounds, the size of a payload, the payload, and a digest of all those. Numbers are 64 bits, little-endian.
class journal {
 public:
  static constexpr std::uint64_t version = 1;

  /// The sole right to the partial files of an output. Take it before touching any of them.
  class lock {
   public:
    explicit lock(const std::filesystem::path& output) : path_{path_for(output)} {
      // A run that was just killed holds its lock until the system has cleared it away.
      for (int attempt = 0; !try_lock(output); ++attempt) {
        if (attempt == 100) throw io_error{path_.string() + ": another run is writing this result"};
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
      }
    }

   private:
    friend journal;

    /// A run that finishes removes the file, and a lock on that one would guard nothing.
    bool try_lock(const std::filesystem::path& output) {
      file_ = {detail::replaced_file{output}.open(path_, O_RDWR | O_CREAT), path_.string()};
      const bool is_taken = ::flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
      return !is_taken && detail::is_open_as(path_, file_.number());
    }

    std::filesystem::path path_;
    detail::descriptor file_;
  };

  /// `restore(block, payload)` is called for each whole record, and says whether the block really is done.
  journal(lock held, std::uint64_t fingerprint, const std::function<bool(const tile&, std::string_view)>& restore)
      : path_{std::move(held.path_)}, file_{std::move(held.file_)} {
    const std::string header = "HLZPARTS" + std::string{as_text(std::array{version, fingerprint})};
    std::string found(header.size(), '\0');
    const bool is_whole = file_.read(found, 0);
    if (!found.starts_with("HLZPARTS") && std::filesystem::file_size(path_) != 0) {
      throw io_error{path_.string() + " is in the way, and is not a partial result; move it"};
    }
    if (is_whole && found == header) {
      end_ = header.size();
      while (read_record(restore)) {
      }
    }
    file_.check(::ftruncate(file_.number(), static_cast<::off_t>(end_)) == 0);
    if (end_ == 0) append(header);
  }

  [[nodiscard]] static std::filesystem::path path_for(const std::filesystem::path& output) {
    return detail::replaced_file{output}.path += ".partial";
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::span<const tile> finished() const { return finished_; }
  [[nodiscard]] bool has(const tile& block) const {
    return std::ranges::any_of(finished_, [&](const tile& done) { return done.contains(block); });
  }

  void add(const tile& block, std::string_view payload) {
    std::string record{
        as_text(record_head{block.rows.begin, block.rows.end, block.columns.begin, block.columns.end, payload.size()})};
    record += payload;
    append(record += as_text(std::array{digest_of(record)}));
  }

  /// Call when the result is in place.
  void remove() const { std::filesystem::remove(path_); }

 private:
  using record_head = std::array<std::uint64_t, 5>;

  template <std::size_t Count>
  static std::string_view as_text(const std::array<std::uint64_t, Count>& words) {
    return {reinterpret_cast<const char*>(words.data()), sizeof words};
  }

  static std::uint64_t digest_of(std::string_view bytes) {
    digest sum;
    sum.add(std::span{bytes});
    return sum.value();
  }

  void append(std::string_view bytes) {
    file_.write(bytes, static_cast<::off_t>(end_));
    end_ += bytes.size();
  }

  bool read_record(const std::function<bool(const tile&, std::string_view)>& restore) {
    record_head head{};
    if (!file_.read({reinterpret_cast<char*>(head.data()), sizeof head}, static_cast<::off_t>(end_)) ||
        head[4] > std::filesystem::file_size(path_))
      return false;
    std::string record(sizeof head + head[4] + 8, '\0');
    const std::string_view body = std::string_view{record}.substr(0, record.size() - 8);
    if (!file_.read(record, static_cast<::off_t>(end_)) || !record.ends_with(as_text(std::array{digest_of(body)})))
      return false;
    end_ += record.size();
    const tile block{{head[0], head[1]}, {head[2], head[3]}};
    if (head[0] < head[1] && head[2] < head[3] && restore(block, body.substr(sizeof head))) finished_.push_back(block);
    return true;
  }

  std::filesystem::path path_;
  detail::descriptor file_;
  std::size_t end_ = 0;
  std::vector<tile> finished_;
};

}  // namespace hyperlz::io
