#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <hyperlz/io/detail/number_rows.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// Where one table holds several recordings, although its labels do not show it.
namespace hyperlz::detail {

using row_list = std::vector<std::size_t>;

/// The rows at which `starts(before, cell)` holds, if they leave stretches of `least` rows on average.
template <std::predicate<std::string_view, std::string_view> Starts>
std::optional<row_list> find_breaks(const io::table& file, std::size_t column, std::size_t least,
                                    const Starts& starts) {
  row_list breaks;
  for (std::size_t row = 1; row < file.rows(); ++row) {
    if (starts(file.cell(row - 1, column), file.cell(row, column))) breaks.push_back(row);
    if ((breaks.size() + 1) * least > file.rows()) return std::nullopt;
  }
  return breaks;
}

/// Whether each stretch has a name or a whole number of its own. A state would come back.
inline bool names_stretches(const io::table& file, std::size_t column, const row_list& breaks) {
  std::set<std::string_view> seen{file.cell(0, column)};
  return !breaks.empty() && std::ranges::all_of(breaks, [&](std::size_t row) {
    const std::string_view cell = file.cell(row, column);
    return !is_missing(cell) && !is_fraction(cell) && seen.insert(cell).second;
  });
}

/// A recording ends where a subject or a trial does. Before windows are cut it also ends where any identifier changes,
/// and in labelled rows where a clock starts again or a column names another stretch. Such a column is no channel.
inline void find_recordings(number_rows& rows, const io::table& file, const column_roles& roles, file_job& job) {
  constexpr std::size_t least_recording = 8;
  const std::size_t window = job.options->window;
  const std::size_t least = std::max(least_recording, window);
  const bool may_guess = window != 0 && roles.label && !job.options->join_runs;
  const auto is_restart = [](std::string_view before, std::string_view cell) {
    return parse_any_number(cell).value_or(NAN) < parse_any_number(before).value_or(NAN);
  };
  std::vector<std::string> causes;
  std::set<std::size_t> codes;
  for (std::size_t column = 0; column < file.columns(); ++column) {
    const std::string name = file.column_name(column);
    const bool is_identifier = std::ranges::binary_search(roles.identifiers, column);
    std::optional<row_list> breaks;
    if (is_identifier && (window != 0 || is_recording_name(name))) {
      breaks = find_breaks(file, column, is_recording_name(name) ? least_recording : least, std::not_equal_to{});
      if (breaks && column == roles.subjects()) rows.subjects = roles.cells_of(column, "");
    } else if (!may_guess || column == roles.label || column == roles.group) {
      continue;
    } else if (is_among(lower_case(name), {"t", "seconds"}) || lower_case(name).starts_with("time")) {
      breaks = find_breaks(file, column, least, is_restart);
    } else {
      breaks = find_breaks(file, column, std::max<std::size_t>(least, 20), std::not_equal_to{});
      if (!breaks || !names_stretches(file, column, *breaks)) continue;
      codes.insert(column);
    }
    if (!breaks || breaks->empty()) continue;
    rows.breaks.insert(rows.breaks.end(), breaks->begin(), breaks->end());
    causes.push_back(name);
  }
  std::ranges::sort(rows.breaks);
  if (job.options->join_runs) rows.breaks.clear();
  if (!rows.breaks.empty()) job.notes.add(rows.file, "recordings are told apart by " + listed(causes));

  row_list kept;
  std::vector<std::string> left_out;
  for (std::size_t at = 0; at < rows.columns.size(); ++at)
    codes.contains(rows.columns[at]) ? left_out.push_back(rows.column_name(at)) : kept.push_back(at);
  if (rows.are_columns_settled || job.earlier->items != nullptr || kept.empty() || left_out.empty()) return;
  job.notes.add(rows.file, "not using " + listed(left_out) + " (constant in each recording)");
  rows.keep_columns(kept);
}

}  // namespace hyperlz::detail
