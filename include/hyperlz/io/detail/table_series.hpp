#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/column_roles.hpp>
#include <hyperlz/io/detail/missing_values.hpp>
#include <hyperlz/io/npy_array.hpp>
#include <hyperlz/io/sources.hpp>
#include <hyperlz/io/write_table.hpp>
#include <map>
#include <string>
#include <vector>

// Rows of numbers, from a table or an array, as series.
namespace hyperlz::detail {

struct number_rows {
  matrix<double> values;
  std::vector<std::string> labels;        ///< One a row, or none
  std::vector<std::string> column_names;  ///< One a column, or none
  std::vector<std::size_t> lines;         ///< One a row, or none for an array
  std::string file;
  std::string note;

  [[nodiscard]] std::string where(std::size_t row) const {
    return lines.empty() ? file + ": row " + std::to_string(row + 1) : file + ":" + std::to_string(lines[row]);
  }
};

inline number_rows rows_of_table(const io::table& file, const io::read_options& options, row_meaning meaning) {
  column_roles roles{file, options, meaning};
  number_rows rows{file.numbers(roles.values), {}, std::move(roles.value_names), {}, file.name(),
                   std::move(roles.note)};
  for (std::size_t row = 0; row < file.rows(); ++row) {
    rows.lines.push_back(file.line_of(row));
    if (roles.label) rows.labels.push_back(roles.label_of(file, row));
  }
  return rows;
}

inline number_rows rows_of_array(matrix<double> values, const std::string& file, const io::read_options& options) {
  number_rows rows{std::move(values), {}, {}, {}, file, {}};
  const auto infinite = std::ranges::find_if(rows.values.values(), [](double value) { return std::isinf(value); });
  if (infinite != rows.values.values().end()) {
    throw input_error{
        rows.where(static_cast<std::size_t>(infinite - rows.values.values().begin()) / rows.values.columns()) +
        ": a value is infinite"};
  }
  if (options.label.empty() && options.columns.empty()) return rows;

  std::vector<std::string> names(rows.values.columns());
  for (std::size_t column = 0; column < names.size(); ++column) names[column] = std::to_string(column + 1);
  named_columns named{file, names, options};
  for (std::size_t column = 0; column < names.size() && options.columns.empty(); ++column) {
    if (column != named.label) named.values.push_back(column);
  }
  if (named.values.empty()) throw input_error{file + ": no column is left for values"};
  auto kept = matrix<double>::for_overwrite(rows.values.rows(), named.values.size());
  for (std::size_t row = 0; row < kept.rows(); ++row) {
    for (std::size_t at = 0; at < kept.columns(); ++at) kept(row, at) = rows.values(row, named.values[at]);
    if (named.label) io::append_number(rows.labels.emplace_back(), rows.values(row, *named.label));
  }
  rows.values = std::move(kept);
  return rows;
}

/// Rows are instants. For windows all rows of a class make one recording, and otherwise each run of a label does.
inline dataset recordings_in(const number_rows& rows, const io::source& file, const io::read_options& options) {
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::string, std::size_t> group_of;
  for (std::size_t row = 0, group = 0; row < rows.values.rows(); ++row) {
    if (row == 0 || (!rows.labels.empty() && rows.labels[row] != rows.labels[row - 1])) {
      group = options.window != 0 && !rows.labels.empty()
                  ? group_of.try_emplace(rows.labels[row], groups.size()).first->second
                  : groups.size();
      groups.resize(std::max(groups.size(), group + 1));
    }
    groups[group].push_back(row);
  }
  dataset items;
  gap_filler gaps{options.missing};
  for (const std::vector<std::size_t>& group : groups) {
    const std::string label = rows.labels.empty() ? "" : rows.labels[group.front()];
    const std::string part = options.window != 0 ? label : std::to_string(items.size() + 1);
    items.add(gaps.mend(take_rows(rows.values, group), [&](std::size_t row) { return rows.where(group[row]); }),
              rows.labels.empty() ? file.name : file.name + ":" + part, label);
  }
  items.channels = rows.column_names;
  if (!rows.note.empty()) items.notes.push_back(rows.note);
  gaps.report(rows.file, items);
  return items;
}

/// Each row is a series: all of its first channel, then all of the next.
inline dataset series_by_row(const number_rows& rows, std::size_t channels, const io::source& file,
                             const io::read_options& options) {
  dataset items;
  gap_filler gaps{options.missing};
  const std::size_t length = rows.values.columns() / channels;
  for (std::size_t row = 0; row < rows.values.rows(); ++row) {
    series signal = series::for_overwrite(length, channels);
    for (std::size_t at = 0; at < length * channels; ++at) signal(at % length, at / length) = rows.values(row, at);
    items.add(gaps.mend(std::move(signal), [&](std::size_t /*instant*/) { return rows.where(row); }),
              file.name + ":" + std::to_string(row + 1), rows.labels.empty() ? "" : rows.labels[row]);
  }
  if (!rows.note.empty()) items.notes.push_back(rows.note);
  gaps.report(rows.file, items);
  return items;
}

inline dataset read_series_rows(const io::source& file, io::read_options options) {
  const io::table cells{file.path, {options.separator, options.has_header, true}};
  if (options.label.empty()) options.label = "1";
  return series_by_row(rows_of_table(cells, options, row_meaning::point), 1, file, options);
}

/// One dimension is a recording. Two are instants by channels if there are windows, and otherwise items by
/// instants. Three are items by channels by instants.
inline dataset read_series_array(const io::source& file, const io::read_options& options) {
  io::npy_array array{file.path};
  const std::vector<std::size_t> shape = array.shape();
  const number_rows rows =
      rows_of_array(array.read<double>(), file.path.string(), shape.size() == 2 ? options : io::read_options{});
  if (shape.size() == 1 || (shape.size() == 2 && options.window != 0)) return recordings_in(rows, file, options);
  return series_by_row(rows, shape.size() == 3 ? shape[1] : 1, file, options);
}

/// Windows are named `recording:first instant`, counting from 0.
inline dataset cut_windows(const dataset& recordings, const io::read_options& options) {
  const std::size_t step = options.step != 0 ? options.step : options.window;
  dataset items;
  items.channels = recordings.channels;
  items.notes = recordings.notes;
  std::size_t dropped = 0;
  for (std::size_t recording = 0; recording < recordings.size(); ++recording) {
    const series& whole = recordings.signals[recording];
    std::size_t covered = 0;
    for (std::size_t begin = 0; begin < whole.rows() && covered < whole.rows(); begin += std::min(step, whole.rows())) {
      if (whole.rows() - begin < options.window && !options.keep_remainder) break;
      covered = begin + std::min(options.window, whole.rows() - begin);
      items.add(take_rows(whole, begin, covered), recordings.names[recording] + ":" + std::to_string(begin),
                recordings.labels[recording]);
      items.windows.push_back({recording, begin, covered});
    }
    dropped += whole.rows() - covered;
    if (covered == 0)
      items.notes.push_back(recordings.names[recording] + ": left out, since it is shorter than a window");
  }
  if (items.size() == 0)
    throw input_error{recordings.names.front() + ": no recording is as long as the window of " +
                      std::to_string(options.window)};
  if (dropped != 0) items.notes.push_back("dropped " + std::to_string(dropped) + " instants that fill no whole window");
  return items;
}

}  // namespace hyperlz::detail
