#pragma once

#include <cstddef>
#include <filesystem>
#include <hyperlz/io/detail/cells.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <string>
#include <vector>

namespace hyperlz::detail {

/// A file of labels or groups: one on each line that is not blank.
class name_list {
 public:
  /// An empty path gives a list that changes nothing.
  explicit name_list(const std::filesystem::path& path) : file_{path.string()} {
    if (path.empty()) return;
    io::line_reader lines{io::input_file{path}};
    while (const auto line = lines.next()) {
      if (!trimmed(*line).empty()) names_.push_back(plain_label(trimmed(*line)));
    }
  }

  /// Gives its names to `target`, once, if there are `count` of them.
  void assign_if_fitting(std::vector<std::string>& target, std::size_t count) {
    if (file_.empty() || names_.size() != count) return;
    target = std::move(names_);
    file_.clear();
  }

  void assign(std::vector<std::string>& target, std::size_t count, const std::string& noun) {
    assign_if_fitting(target, count);
    if (file_.empty()) return;
    throw input_error{file_ + " has " + counted(names_.size(), "line") + " for " + counted(count, noun) +
                      (names_.size() == count + 1 ? "; it must have no header" : "")};
  }

 private:
  std::string file_;
  std::vector<std::string> names_;
};

}  // namespace hyperlz::detail
