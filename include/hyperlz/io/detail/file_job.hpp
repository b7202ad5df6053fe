#pragma once

#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/notes.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/io/sources.hpp>
#include <set>
#include <string>
#include <vector>

namespace hyperlz::detail {

/// Items that were read earlier, and that new ones must be comparable with.
struct precedent {
  const dataset* items = nullptr;
  std::set<std::string, std::less<>> classes;

  precedent() = default;
  explicit precedent(const dataset& earlier) : items{&earlier}, classes{earlier.labels.begin(), earlier.labels.end()} {}
};

/// What the reader of one file works from, and where it says what it did.
struct file_job {
  const io::source* file;
  const io::read_options* options;
  const precedent* earlier;
  note_list notes{};
  std::vector<std::string> subjects{};  ///< One an item, or none. An empty one stands for the file.

  [[nodiscard]] std::string path() const { return file->path.string(); }
};

}  // namespace hyperlz::detail
