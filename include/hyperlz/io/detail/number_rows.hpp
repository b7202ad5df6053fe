#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/detail/column_roles.hpp>
#include <hyperlz/io/write_table.hpp>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::detail {

inline matrix<double> take_columns(matrix_view<const double> values, std::span<const std::size_t> columns) {
  auto kept = matrix<double>::for_overwrite(values.rows(), columns.size());
  for (std::size_t row = 0; row < kept.rows(); ++row) {
    for (std::size_t at = 0; at < columns.size(); ++at) kept(row, at) = values(row, columns[at]);
  }
  return kept;
}

/// The numbers of a table or an array, before they become series or points. Missing ones are NaN.
struct number_rows {
  std::string file;
  matrix<double> values;
  std::vector<std::size_t> columns;         ///< Where each column of `values` is in the file
  std::size_t width = 0;                    ///< Of the file
  bool are_columns_settled = true;          ///< Or else those that are no measurements must still go
  std::vector<std::string> column_names{};  ///< One a column, or none

  // One a row, or none.
  std::vector<std::string> labels{};
  std::vector<std::string> groups{};
  std::vector<std::string> subjects{};  ///< From a column with a name such as `patient`
  std::vector<std::size_t> lines{};

  std::vector<std::size_t> breaks{};  ///< The rows at which an identifier starts another recording, ascending

  [[nodiscard]] std::string where(std::size_t row) const {
    return lines.empty() ? file + ": row " + std::to_string(row + 1) : file + ":" + std::to_string(lines[row]);
  }

  [[nodiscard]] std::string column_name(std::size_t at) const {
    return column_names.empty() ? std::to_string(columns[at] + 1) : column_names[at];
  }

  [[nodiscard]] std::vector<std::string> names_of_columns() const {
    std::vector<std::string> names(columns.size());
    for (std::size_t at = 0; at < names.size(); ++at) names[at] = column_name(at);
    return names;
  }

  /// `kept` are ascending.
  void keep_columns(std::span<const std::size_t> kept) {
    if (kept.size() == columns.size()) return;
    values = take_columns(values.view(), kept);
    for (std::size_t at = 0; at < kept.size(); ++at) {
      columns[at] = columns[kept[at]];
      if (!column_names.empty()) column_names[at] = column_names[kept[at]];
    }
    columns.resize(kept.size());
    column_names.resize(std::min(column_names.size(), kept.size()));
  }
};

inline number_rows rows_of_table(const io::table& file, const column_roles& roles, file_job& job) {
  if (roles.values.empty()) {
    throw input_error{file.name() + ": no column holds numbers" +
                      (roles.texts.empty()
                           ? ""
                           : "; for texts, name one of " + listed(roles.names_of(roles.texts)) + " with --columns")};
  }
  roles.report(job);
  number_rows rows{file.name(), file.numbers(roles.values), roles.values, file.columns(), roles.are_values_named};
  if (file.has_header()) rows.column_names = roles.names_of(roles.values);
  rows.labels = roles.labels(job);
  rows.groups = roles.cells_of(roles.group, "group");
  rows.lines.resize(file.rows());
  for (std::size_t row = 0; row < file.rows(); ++row) rows.lines[row] = file.line_of(row);
  return rows;
}

inline number_rows rows_of_array(matrix<double> values, const file_job& job) {
  const std::size_t width = values.columns();
  number_rows rows{job.path(), std::move(values), std::vector<std::size_t>(width), width};
  std::iota(rows.columns.begin(), rows.columns.end(), 0);
  const auto infinite = std::ranges::find_if(rows.values.values(), [](double value) { return std::isinf(value); });
  if (infinite != rows.values.values().end()) {
    throw input_error{rows.where(static_cast<std::size_t>(infinite - rows.values.values().begin()) / width) +
                      ": a value is infinite"};
  }
  return rows;
}

/// Applies the options that name columns.
inline void choose_array_columns(number_rows& rows, const file_job& job) {
  const io::read_options& options = *job.options;
  if (options.label.empty() && options.group.empty() && options.columns.empty()) return;
  const auto cell_of = [&](std::size_t row, std::size_t column) {
    std::string text;
    io::append_number(text, rows.values(row, column));
    return text;
  };
  const std::vector<std::string> names = numbered_columns(rows.width);
  named_columns named{job, names, false, options.label,
                      has_label_column(job, names, options.label, rows.values.rows(), true, cell_of)};
  for (std::size_t row = 0; row < rows.values.rows(); ++row) {
    if (named.label) rows.labels.push_back(cell_of(row, *named.label));
    if (named.group) rows.groups.push_back(cell_of(row, *named.group));
  }
  std::erase_if(rows.columns, [&](std::size_t column) { return column == named.label || column == named.group; });
  if (!named.values.empty()) rows.columns = std::move(named.values);
  if (rows.columns.empty()) throw input_error{rows.file + ": no column is left for values"};
  rows.values = take_columns(rows.values.view(), rows.columns);
}

}  // namespace hyperlz::detail
