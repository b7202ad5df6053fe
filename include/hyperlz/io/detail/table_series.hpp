#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/missing_values.hpp>
#include <hyperlz/io/detail/number_rows.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

// Rows of numbers as series: each row an instant, or each row a whole series.
namespace hyperlz::detail {

/// Numbers each row's recording: a run of rows with one label and group, and no break.
inline std::vector<std::uint32_t> recording_of_row(const number_rows& rows, const io::read_options& options) {
  std::vector<std::uint32_t> recordings(rows.values.rows());
  const auto changes = [](const std::vector<std::string>& cells, std::size_t row) {
    return !cells.empty() && cells[row] != cells[row - 1];
  };
  const bool joins = options.join_runs && options.window != 0;
  std::map<std::pair<std::string, std::string>, std::uint32_t> joined;
  for (std::size_t row = 0; row < recordings.size(); ++row) {
    if (row != 0 && !changes(rows.labels, row) && !changes(rows.groups, row) &&
        !std::ranges::binary_search(rows.breaks, row)) {
      recordings[row] = recordings[row - 1];
    } else if (joins) {
      const std::pair key{rows.labels.empty() ? "" : rows.labels[row], rows.groups.empty() ? "" : rows.groups[row]};
      recordings[row] = joined.try_emplace(key, static_cast<std::uint32_t>(joined.size())).first->second;
    } else {
      recordings[row] = row == 0 ? 0 : recordings[row - 1] + 1;
    }
  }
  return recordings;
}

/// A table with one series a row, read the other way, gives many channels of very few instants.
inline void refuse_short_recordings(const number_rows& rows, std::size_t recordings, const io::read_options& options) {
  const std::size_t instants = rows.values.rows() / recordings;
  const std::size_t channels = rows.values.columns();
  const bool is_short = (channels >= 8 && instants < channels) || (recordings >= 5 && instants <= 2);
  if (!is_short || options.format == io::item_format::table || options.axes) return;
  throw input_error{rows.file + ": this would be " + (recordings == 1 ? "a series" : "series") + " of about " +
                    counted(instants, "instant") + " and " + counted(channels, "channel") +
                    "; give --format rows if each row is a series, --columns for a column of texts, or --format table "
                    "if this is meant"};
}

/// Rows are instants.
inline dataset recordings_in(number_rows rows, file_job& job) {
  const io::read_options& options = *job.options;
  std::vector<std::vector<std::size_t>> members;
  for (std::size_t row = 0; const std::uint32_t recording : recording_of_row(rows, options)) {
    members.resize(std::max<std::size_t>(members.size(), recording + std::size_t{1}));
    members[recording].push_back(row++);
  }
  if (job.earlier->items == nullptr) refuse_short_recordings(rows, members.size(), options);
  dataset items;
  gap_filler gaps{options.missing, rows.names_of_columns()};
  for (const std::vector<std::size_t>& own : members) {
    const std::string label = rows.labels.empty() ? "" : rows.labels[own.front()];
    const std::string part = options.window != 0                    ? label
                             : members.size() == 1 && label.empty() ? ""
                                                                    : std::to_string(items.size() + 1);
    items.add(gaps.mend(members.size() == 1 ? std::move(rows.values) : take_rows(rows.values, own),
                        [&](std::size_t row) { return rows.where(own[row]); }),
              job.file->name + (part.empty() ? "" : ":" + part), label);
    if (!rows.groups.empty()) items.groups.push_back(rows.groups[own.front()]);
    job.subjects.push_back(rows.subjects.empty() ? "" : rows.subjects[own.front()]);
  }
  items.channels = rows.column_names;
  items.table = {rows.width, {rows.columns.begin(), rows.columns.end()}, false};
  gaps.report(rows.file, job.notes);
  return items;
}

/// Each row is a series: all of its first channel and then the next, or with `is_interleaved` instant by instant.
inline dataset series_by_row(const number_rows& rows, std::size_t channels, bool is_interleaved, file_job& job) {
  dataset items;
  gap_filler gaps{job.options->missing};
  const std::size_t length = rows.values.columns() / channels;
  for (std::size_t row = 0; row < rows.values.rows(); ++row) {
    series signal = series::for_overwrite(length, channels);
    for (std::size_t at = 0; at < length * channels; ++at)
      (is_interleaved ? signal.values()[at] : signal(at % length, at / length)) = rows.values(row, at);
    items.add(gaps.mend(std::move(signal), [&](std::size_t /*instant*/) { return rows.where(row); }),
              job.file->name + ":" + std::to_string(row + 1), rows.labels.empty() ? "" : rows.labels[row]);
  }
  items.groups = rows.groups;
  gaps.report(rows.file, job.notes);
  return items;
}

}  // namespace hyperlz::detail
