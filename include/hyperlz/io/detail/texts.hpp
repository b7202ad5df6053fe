#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/column_roles.hpp>
#include <hyperlz/io/detail/first_row.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Texts: a file, a line or a cell each.
namespace hyperlz::detail {

inline dataset read_whole_file(io::input_file file, file_job& job) {
  dataset items;
  items.add(file.read_item(), job.file->name);
  std::string& text = items.sequences.front();
  if (job.options->characters && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return items;
}

/// New lines need no labels. What stands before a tab is one if it is a known class. It is one throughout if most
/// lines have a known class, or if all have a single word there.
inline std::vector<bool> find_labeled_lines(const dataset& lines, const file_job& job) {
  std::vector<bool> is_labeled;
  std::size_t known = 0;
  for (const std::string& line : lines.sequences) {
    const std::size_t tab = line.find('\t');
    is_labeled.push_back(tab != std::string::npos);
    known +=
        is_labeled.back() && job.earlier->classes.contains(trimmed(std::string_view{line}.substr(0, tab))) ? 1U : 0U;
  }
  const auto starts_with_word = [](const std::string& line) { return line.find('\t') < line.find(' '); };
  if (!job.options->label_is_optional || job.earlier->items == nullptr || 2 * known > lines.size() ||
      std::ranges::all_of(lines.sequences, starts_with_word))
    return is_labeled;
  for (std::size_t item = 0; item < lines.size(); ++item) {
    const std::string_view line = lines.sequences[item];
    is_labeled[item] = is_labeled[item] && job.earlier->classes.contains(trimmed(line.substr(0, line.find('\t'))));
  }
  return is_labeled;
}

/// Items are named `name:line`.
inline dataset read_lines(io::input_file file, file_job& job, bool has_labels) {
  io::line_reader lines{std::move(file)};
  dataset items;
  while (const auto line = lines.next()) {
    if (trimmed(*line).empty()) continue;
    if (has_labels && line->find('\t') == std::string_view::npos && !job.options->label_is_optional)
      lines.fail("there is no tab between a label and a text");
    items.add(std::string{*line}, job.file->name + ":" + std::to_string(lines.number()));
  }
  const std::vector<bool> is_labeled = has_labels ? find_labeled_lines(items, job) : std::vector<bool>(items.size());
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (!is_labeled[item]) continue;
    const std::size_t tab = items.sequences[item].find('\t');
    items.labels[item] = trimmed(std::string_view{items.sequences[item]}.substr(0, tab));
    items.sequences[item].erase(0, tab + 1);
  }

  std::size_t first = 0;
  while (first < items.size() && trimmed(items.sequences[first]).empty()) ++first;
  const auto cell = [&](std::size_t row, std::size_t column) {
    return std::string_view{column == 0 ? items.labels[first + row] : items.sequences[first + row]};
  };
  if (first < items.size() &&
      (job.options->has_header
           ? *job.options->has_header
           : is_labeled[first] && is_header(judge_first_texts(items.size() - first, 2, cell), items.names[first])))
    ++first;
  const std::string label = lower_case(job.options->label);
  if (!is_among(label, {"", "1"}) && !job.options->label_is_optional &&
      (first == 0 || lower_case(items.labels[first - 1]) != label))
    throw input_error{job.path() +
                      ": a line's label is what stands before its first tab; for another column, give --format table"};
  job.notes.add(job.path(), first, "line", "above the data, skipped");
  for (std::vector<std::string>* list : {&items.sequences, &items.names, &items.labels})
    list->erase(list->begin(), list->begin() + static_cast<std::ptrdiff_t>(first));
  return items;
}

/// Items are named by a column of names, or else `name:line`.
inline dataset texts_in(const io::table& file, const column_roles& roles, file_job& job) {
  roles.report(job);
  const std::size_t column = roles.values.front();
  const auto names = roles.row_names();
  std::vector<std::string> labels = roles.labels(job);
  dataset items;
  for (std::size_t row = 0; row < file.rows(); ++row) {
    const bool is_named = names && std::ranges::count(roles.identifiers, *names) != 0;
    items.add(std::string{file.cell(row, column)},
              is_named ? std::string{file.cell(row, *names)} : job.file->name + ":" + std::to_string(file.line_of(row)),
              labels.empty() ? "" : std::move(labels[row]));
  }
  items.groups = roles.cells_of(roles.group, "group");
  job.subjects = roles.cells_of(roles.subjects(), "");
  if (file.has_header()) items.channels = {file.column_name(column)};
  items.table = {file.columns(), {column}, false};
  job.notes.add(job.path(), "texts in " + in_quotes(file.column_name(column)) +
                                (roles.label ? ", and labels in " + in_quotes(file.column_name(*roles.label)) : ""));
  return items;
}

}  // namespace hyperlz::detail
