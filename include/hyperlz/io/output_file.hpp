#pragma once

#include <filesystem>
#include <hyperlz/io/detail/descriptor.hpp>
#include <random>
#include <string>
#include <string_view>

namespace hyperlz::io {

/// Whether output to `path` goes to a pipe, a device or standard output, and so cannot be replaced or resumed.
inline bool is_stream(const std::filesystem::path& path) {
  struct stat file{};
  struct stat output{};
  if (path == "-") return true;
  if (::stat(path.c_str(), &file) != 0) return false;
  return !S_ISREG(file.st_mode) ||
         (::fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino);
}

/// Writes beside a file and takes its place on `commit`, so that a failed run leaves the old one intact.
/// A link is followed, and permissions are kept. Streams, such as `-` for standard output, are written directly.
class output_file {
 public:
  explicit output_file(const std::filesystem::path& path) {
    if (path == "-" || (is_stream(path) && std::filesystem::is_regular_file(path))) {
      file_ = {::dup(STDOUT_FILENO), "standard output"};
    } else if (is_stream(path)) {
      file_ = {::open(path.c_str(), O_WRONLY | O_CLOEXEC), path.string()};
    } else {
      const detail::replaced_file old{path};
      target_ = old.path;
      draft_ = target_.parent_path() / (".hyperlz-" + std::to_string(std::random_device{}()) + ".tmp");
      file_ = {old.open(draft_, O_WRONLY | O_CREAT | O_EXCL), path.string()};
    }
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  output_file(output_file&&) = delete;
  output_file& operator=(output_file&&) = delete;

  ~output_file() {
    if (!draft_.empty()) ::unlink(draft_.c_str());
  }

  /// Not buffered: pass large pieces.
  void write(std::string_view bytes) const { file_.write(bytes); }

  void commit() {
    file_.close();
    file_.check(draft_.empty() || ::rename(draft_.c_str(), target_.c_str()) == 0);
    draft_.clear();
  }

 private:
  detail::descriptor file_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

}  // namespace hyperlz::io
