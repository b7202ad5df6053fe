#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <hyperlz/io/detail/replaced_file.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <random>
#include <string>
#include <string_view>

namespace hyperlz {
namespace detail {

/// The names of files that are being written, where a signal handler can read them.
inline std::array<std::atomic<const char*>, 16> draft_names{};

inline void replace_draft_name(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : draft_names) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace detail

namespace io {

/// Removes what each `output_file` has written so far. It is for the handler of a signal that ends the program.
inline void remove_drafts() noexcept {
  for (const std::atomic<const char*>& slot : detail::draft_names) {
    if (const char* name = slot.load()) ::unlink(name);
  }
}

/// Whether output to `path` goes to a pipe, a device or an open descriptor, and so cannot be replaced or resumed.
inline bool is_stream(const std::filesystem::path& path) {
  struct stat file{};
  return detail::inherited_descriptor(path) || (::stat(path.c_str(), &file) == 0 && !S_ISREG(file.st_mode));
}

/// Writes beside a file and takes its place on `commit`, so that a failed run leaves the old one intact.
/// A link is followed, and permissions are kept. Streams, such as `-` for standard output, are written directly.
class output_file {
 public:
  /// The file gets no permissions beyond those `allowed`.
  explicit output_file(const std::filesystem::path& path,
                       std::filesystem::perms allowed = std::filesystem::perms::all) {
    if (const auto number = detail::inherited_descriptor(path)) {
      file_ = {::dup(*number), path == "-" ? "standard output" : path.string()};
    } else if (is_stream(path)) {
      file_ = {detail::uninterrupted([&] { return ::open(path.c_str(), O_WRONLY | O_CLOEXEC); }), path.string()};
    } else {
      open_draft(detail::replaced_file{path, allowed}, path.string());
    }
    is_terminal_ = ::isatty(file_.number()) != 0;
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  output_file(output_file&&) = delete;
  output_file& operator=(output_file&&) = delete;

  ~output_file() {
    if (draft_.empty()) return;
    ::unlink(draft_.c_str());
    detail::replace_draft_name(draft_.c_str(), nullptr);
  }

  /// Not buffered: pass large pieces. A terminal gets no control characters.
  void write(std::string_view bytes) const {
    is_terminal_ ? file_.write(detail::printable(bytes, "\t\n")) : file_.write(bytes);
  }

  void commit() {
    if (draft_.empty()) return file_.close();
    file_.sync();
    file_.check(!is_nameless_ ||
                ::linkat(AT_FDCWD, own_link().c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    file_.close();
    file_.check(::rename(draft_.c_str(), target_.c_str()) == 0);
  }

 private:
  [[nodiscard]] std::string own_link() const { return "/proc/self/fd/" + std::to_string(file_.number()); }

  /// A file with no name leaves nothing behind even after SIGKILL, but network file systems have none.
  void open_draft(const detail::replaced_file& old, const std::string& name) {
    target_ = old.path;
    draft_ = target_.parent_path() / (".hyperlz-" + std::to_string(std::random_device{}()) + ".tmp");
    const int nameless = old.open(target_.parent_path() / ".", O_WRONLY | O_TMPFILE);
    if (nameless >= 0) file_ = {nameless, name};
    is_nameless_ = nameless >= 0 && ::access(own_link().c_str(), F_OK) == 0;
    if (!is_nameless_) file_ = {old.open(draft_, O_WRONLY | O_CREAT | O_EXCL), name};
    detail::replace_draft_name(nullptr, draft_.c_str());
  }

  detail::descriptor file_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  bool is_nameless_ = false;
  bool is_terminal_ = false;
};

}  // namespace io
}  // namespace hyperlz
