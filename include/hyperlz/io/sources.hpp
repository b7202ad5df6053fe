#pragma once

#include <algorithm>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {
namespace io {

/// A file to read.
struct source {
  std::filesystem::path path;
  std::string name;
  std::string label;  ///< The subfolder that holds it, if any
};

}  // namespace io

namespace detail {

inline bool is_folder_note(const std::string& name) {
  const std::string stem = lower_case(name.substr(0, name.find('.')));
  return stem == "readme" || stem == "license" || stem == "licence";
}

/// Whether a file is of a kind that lies beside sequences, and holds none.
inline bool is_beside_sequences(const std::filesystem::path& path) {
  const std::string stem = lower_case(bare_stem(path));
  const bool is_report = format_extension(path) == ".txt" &&
                         (stem.starts_with("md5") || stem.ends_with("_report") || stem.ends_with("_stats"));
  return is_report ||
         is_among(format_extension(path), {".json", ".jsonl", ".fai", ".gzi", ".dict", ".gff", ".gff3", ".gtf", ".bed",
                                           ".vcf",  ".tbi",   ".md5", ".amb", ".ann",  ".bwt", ".pac",  ".sa",  ".bt2",
                                           ".mmi",  ".nhr",   ".nin", ".nsq", ".phr",  ".pin", ".psq"}) ||
         is_folder_note(path.filename().string());
}

inline bool is_system_file(const std::string& name) {
  const std::string lower = lower_case(name);
  return name.starts_with('.') || lower == "__macosx" || lower == "thumbs.db" || lower == "desktop.ini";
}

inline std::vector<io::source> list_folder(const std::filesystem::path& folder, bool name_with_folder) {
  namespace fs = std::filesystem;
  std::vector<io::source> files;
  const std::size_t prefix = (folder / "").native().size();
  for (fs::recursive_directory_iterator entry{folder, fs::directory_options::follow_directory_symlink}, end;
       entry != end; ++entry) {
    if (is_system_file(entry->path().filename().string())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() || (entry->is_symlink() && !entry->exists())) {
      // A broken link is listed, so that reading it fails by name.
      const std::string inner = entry->path().native().substr(prefix);
      files.push_back({entry->path(), name_with_folder ? entry->path().string() : inner,
                       entry.depth() > 0 ? inner.substr(0, inner.find('/')) : ""});
    }
  }
  if (std::ranges::any_of(files, [](const io::source& file) { return !file.label.empty(); })) {
    std::erase_if(files, [](const io::source& file) {
      return file.label.empty() && is_folder_note(file.path.filename().string());
    });
  }
  if (files.empty()) throw input_error{folder.string() + ": the folder has no files"};
  std::ranges::sort(files, {}, &io::source::name);
  return files;
}

}  // namespace detail

namespace io {

/// Files stand for themselves, and a folder for all files below it, in bytewise order of their paths.
/// Hidden and system files are left out, and so is a README or licence beside class subfolders.
inline std::vector<source> list_sources(std::span<const std::filesystem::path> inputs) {
  std::vector<source> sources;
  try {
    for (const std::filesystem::path& input : inputs) {
      if (!std::filesystem::is_directory(input)) {
        sources.push_back({input, input.string(), {}});
        continue;
      }
      for (source& file : detail::list_folder(input, inputs.size() > 1)) sources.push_back(std::move(file));
    }
  } catch (const std::filesystem::filesystem_error& failure) {
    throw io_error{failure.what()};
  }
  return sources;
}

}  // namespace io
}  // namespace hyperlz
