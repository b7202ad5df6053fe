#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/io/conform.hpp>
#include <hyperlz/io/detail/archive_series.hpp>
#include <hyperlz/io/detail/table_series.hpp>
#include <hyperlz/io/fasta.hpp>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/io/sources.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {
namespace detail {

/// Items are named `name:line`.
inline dataset read_lines(const io::source& file, bool has_labels, bool label_is_optional) {
  io::line_reader lines{file.path};
  dataset items;
  while (const auto line = lines.next()) {
    if (trimmed(*line).empty()) continue;
    const std::size_t tab = has_labels ? line->find('\t') : std::string_view::npos;
    if (has_labels && tab == std::string_view::npos && !label_is_optional)
      lines.fail("there is no tab between a label and a text");
    if (items.size() == 0 && trimmed(line->substr(tab + 1)).empty()) {
      items.notes.push_back(file.name + ":" + std::to_string(lines.number()) +
                            ": taken for a title, since it has no text");
      continue;
    }
    items.add(std::string{line->substr(tab + 1)}, file.name + ":" + std::to_string(lines.number()),
              tab == std::string_view::npos ? "" : std::string{trimmed(line->substr(0, tab))});
  }
  return items;
}

inline dataset read_genomes(const io::source& file, const io::read_options& options) {
  dataset items = io::read_fasta(file.path);
  if (options.fasta_by_file || items.size() == 0) {
    std::string whole;
    for (const std::string& record : items.sequences) whole += record;
    items = {};
    items.add(std::move(whole), file.name);
  }
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (options.both_strands) io::append_reverse_complement(items.sequences[item], items.names[item]);
    if (items.sequences[item].size() > max_sequence_length) refuse_long_item(items.names[item]);
  }
  return items;
}

inline dataset read_file(const io::source& file, const io::read_options& options) {
  using io::item_format;
  switch (io::format_of(file.path, options)) {
    case item_format::lines: return read_lines(file, !options.label.empty(), options.label_is_optional);
    case item_format::labeled_lines: return read_lines(file, true, options.label_is_optional);
    case item_format::fasta: return read_genomes(file, options);
    case item_format::table:
      return recordings_in(
          rows_of_table(io::table{file.path, {options.separator, options.has_header}}, options, row_meaning::instant),
          file, options);
    case item_format::rows: return read_series_rows(file, options);
    case item_format::ts: return archive_reader{file, options}.read_ts();
    case item_format::arff: return archive_reader{file, options}.read_arff();
    case item_format::npy: return read_series_array(file, options);
    default: break;
  }
  const bool expand = options.format != item_format::bytes && is_gzip_name(file.path);
  dataset items;
  items.add(io::input_file{file.path, expand ? io::compression::may_gzip : io::compression::none}.read_item(),
            file.name);
  return items;
}

}  // namespace detail

namespace io {

/// Reads the files at once, and gives their items in order. An item with no label of its own takes its
/// subfolder's name or, where there are several files and some hold several items, its file's.
template <executor Executor>
dataset read_dataset(Executor&& exec, std::span<const source> files, const read_options& options = {}) {
  std::vector<dataset> parts(files.size());
  exec.run(files.size(),
           [&](std::size_t file, std::size_t /*lane*/) { parts[file] = detail::read_file(files[file], options); });
  const bool files_are_classes =
      files.size() > 1 &&
      (options.window != 0 || std::ranges::any_of(parts, [](const dataset& part) { return part.size() > 1; }));

  dataset items;
  for (std::size_t file = 0; file < files.size(); ++file) {
    dataset& part = parts[file];
    conform(part, items, files[file].path.string());
    if (items.size() == 0) items.channels = part.channels;
    items.notes.insert(items.notes.end(), part.notes.begin(), part.notes.end());
    const std::string fallback =
        files[file].label.empty() && files_are_classes ? detail::bare_stem(files[file].path) : files[file].label;
    for (std::size_t item = 0; item < part.size(); ++item) {
      std::string label = part.labels[item].empty() ? fallback : part.labels[item];
      part.has_series() ? items.add(std::move(part.signals[item]), std::move(part.names[item]), std::move(label))
                        : items.add(std::move(part.sequences[item]), std::move(part.names[item]), std::move(label));
    }
    part = {};
  }
  if (options.window == 0 || items.size() == 0) return items;
  if (!items.has_series())
    throw input_error{files.front().path.string() + ": windows are for series, and this holds bytes"};
  return detail::cut_windows(items, options);
}

template <executor Executor>
dataset read_dataset(Executor&& exec, const std::filesystem::path& file_or_folder, const read_options& options = {}) {
  return read_dataset(exec, list_sources({&file_or_folder, 1}), options);
}

}  // namespace io
}  // namespace hyperlz
