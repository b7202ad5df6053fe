#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/detail/first_row.hpp>
#include <hyperlz/io/detail/separator.hpp>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace hyperlz::detail {

/// Which rows of a table are its header and its data, and which columns hold numbers.
class table_layout {
 public:
  std::vector<std::size_t> data;
  std::optional<std::size_t> header;
  bool has_row_names = false;  ///< The header does not name the first column, as R writes it
  std::size_t width = 0;       ///< A row of data has this many cells at least
  std::vector<bool> is_numeric;
  std::size_t comments = 0;  ///< Among the data

  /// A row that holds one of `names` is the header.
  table_layout(const records& rows, const std::string& file, std::optional<bool> has_header,
               std::span<const std::string> names)
      : rows_{&rows}, names_{names} {
    std::vector<std::size_t> telling = telling_rows(rows);
    const auto top = telling.begin() + std::min<std::ptrdiff_t>(std::ssize(telling), sampled_rows);
    const auto named = std::find_if(telling.begin(), top, [this](std::size_t row) { return is_named(row); });
    // What stands above a header that is known by name has no say, even if it holds numbers.
    std::size_t first = named != top && has_header != false ? *named : 0;
    std::erase_if(telling, [&](std::size_t row) { return row < first; });
    width = usual_width(rows, telling);
    find_numeric_columns(telling);
    const bool has_numbers = std::ranges::count(is_numeric, true) != 0;
    const auto next_data = [&, this](std::size_t row) {
      while (row < rows.size() && !(has_numbers ? holds_numbers(row) : holds_texts(row))) ++row;
      return row;
    };
    first = next_data(first);
    // Short rows above a full one of names are a logger's settings.
    std::size_t full = first;
    while (full < rows.size() && rows.width(full) < width) ++full;
    if (has_numbers && full > first && full < rows.size() && tally(full).numbers == 0 && tally(full).words != 0)
      first = next_data(full);
    take_data_from(first);
    if (data.empty() || has_header == false) return;

    std::size_t widest = 0;
    for (const std::size_t row : data) widest = std::max(widest, rows.filled(row));
    if (has_numbers) header = header_above(first, std::min(width, widest), file);
    if (header) {
      // Units follow a header, and so may data with no value in it.
      for (first = *header + 1; first < data.front() && (is_comment(first) || tally(first).words != 0);) ++first;
      if (first < data.front()) take_data_from(first);
    } else if (has_header == true || is_named(data.front()) ||
               is_header(has_numbers ? judge_first_numbers(rows, data) : judge_texts(), where(file, data.front()))) {
      header = data.front();
      data.erase(data.begin());
    }
    if (header) width = std::min(width, std::max(widest, rows.filled(*header)));
  }

 private:
  struct cell_tally {
    std::size_t numbers = 0;
    std::size_t words = 0;
    std::size_t marks = 0;  ///< Of missing values, and a spreadsheet's errors
  };

  [[nodiscard]] std::string where(const std::string& file, std::size_t row) const {
    return file + ":" + std::to_string(rows_->line(row));
  }

  /// A stray word is a fault to report, so a third of numbers makes a column numeric. Titles, the header and units
  /// do not count against it.
  void find_numeric_columns(std::span<const std::size_t> telling) {
    std::vector<std::ptrdiff_t> balance;
    std::vector<bool> has_numbers;
    std::size_t headings = 0;
    bool is_above = true;
    for (const std::size_t row : telling) {
      is_above = is_above && rows_->count(row, is_number) == 0;
      if (is_above && (rows_->width(row) != width || ++headings <= 4)) continue;
      balance.resize(std::max(balance.size(), rows_->width(row)));
      has_numbers.resize(balance.size());
      for (std::size_t column = 0; column < rows_->width(row); ++column) {
        const bool is_value = is_number(rows_->cell(row, column));
        if (is_value) has_numbers[column] = true;
        balance[column] += is_value ? 2 : is_missing(rows_->cell(row, column)) ? 0 : -1;
      }
    }
    for (std::size_t column = 0; column < balance.size(); ++column)
      is_numeric.push_back(has_numbers[column] && balance[column] >= 0);
  }

  /// Of a row's cells in the numeric columns.
  [[nodiscard]] cell_tally tally(std::size_t row) const {
    cell_tally found;
    for (std::size_t column = 0; column < std::min(is_numeric.size(), rows_->width(row)); ++column) {
      const std::string_view cell = rows_->cell(row, column);
      if (!is_numeric[column] || cell.empty()) continue;
      ++(is_number(cell) ? found.numbers : is_missing(cell) || is_spreadsheet_error(cell) ? found.marks : found.words);
    }
    return found;
  }

  /// A line that starts with `#` is data if it has the data's shape.
  [[nodiscard]] bool is_comment(std::size_t row) const {
    if (!rows_->is_marked(row)) return false;
    const cell_tally cells = tally(row);
    return rows_->width(row) < width || rows_->filled(row) > width || cells.words != 0 ||
           (cells.numbers == 0 && first_word(rows_->cell(row, 0)) == "#");
  }

  /// A row that is mostly numbers where numbers belong is data, even if it is faulty.
  [[nodiscard]] bool holds_numbers(std::size_t row) const {
    if (is_comment(row)) return false;
    const auto [numbers, words, marks] = tally(row);
    return rows_->width(row) == width ? numbers + marks != 0 && numbers >= words : numbers != 0 && words == 0;
  }

  [[nodiscard]] bool holds_texts(std::size_t row) const {
    return !is_comment(row) && rows_->filled(row) >= std::min<std::size_t>(width, 2);
  }

  void take_data_from(std::size_t first) {
    data.clear();
    for (std::size_t row = first; row < rows_->size(); ++row) {
      if (!is_comment(row)) data.push_back(row);
    }
    comments = rows_->size() - first - data.size();
  }

  [[nodiscard]] bool is_named(std::size_t row) const {
    return std::ranges::any_of(names_, [&, this](const std::string& name) {
      return !is_number(name) &&
             rows_->count(row, [&](std::string_view cell) { return lower_case(cell) == lower_case(name); }) != 0;
    });
  }

  [[nodiscard]] first_row judge_texts() const {
    const auto has_blank = [](std::string_view cell) { return cell.find(' ') != std::string_view::npos; };
    if (data.size() == 1 && width > 1 && rows_->count(data.front(), has_blank) == 0) return first_row::header;
    return judge_first_texts(data.size(), rows_->filled(data.front()),
                             [this](std::size_t row, std::size_t column) { return rows_->cell(data[row], column); });
  }

  /// Whether the first column holds text or counts the rows.
  [[nodiscard]] bool starts_with_names() const {
    const auto first_of = [this](std::size_t row) { return parse_count(rows_->cell(data[row], 0)); };
    bool rises = width > 2 && data.size() > 1;
    for (std::size_t row = 1; row < data.size() && rises; ++row)
      rises = first_of(row - 1) && first_of(row - 1) < first_of(row);
    return !is_numeric[0] || rises;
  }

  /// The row that names most of the `columns`. Of equals the first is the header and the rest give units, unless an
  /// empty line parts them.
  std::optional<std::size_t> header_above(std::size_t first, std::size_t columns, const std::string& file) {
    const auto follows_gap = [this](std::size_t row) {
      return row != 0 && rows_->line(row) > rows_->line(row - 1) + 1;
    };
    const bool gaps_tell = data.size() < 2 || !follows_gap(data[1]);
    std::optional<std::size_t> best;
    std::tuple<bool, std::size_t, bool> best_fit;
    bool is_parted = false;
    for (std::size_t row = 0; row < first; ++row) {
      is_parted |= columns == 1 || (gaps_tell && follows_gap(row));
      const std::size_t named = rows_->count(row, [](std::string_view cell) { return !cell.empty(); });
      const bool is_full = named + 1 >= columns && (named >= 2 || columns == 1 || rows_->cell(row, 0).empty());
      if (rows_->is_marked(row) || rows_->width(row) + 1 < columns) continue;
      if (!is_full && (named < 2 || 2 * named <= columns) && !is_named(row)) continue;
      // pandas leaves the corner empty, and that row is no worse for it.
      const std::size_t corner = rows_->cell(row, 0).empty() && !rows_->cell(row, 1).empty() ? 1 : 0;
      const std::tuple fit{is_named(row), std::min(named + corner, columns),
                           rows_->filled(row) <= std::max(columns, width)};
      if (best && (is_parted ? fit < best_fit : fit <= best_fit)) continue;
      std::tie(best, best_fit, is_parted) = std::tuple{row, fit, false};
    }
    has_row_names = best && rows_->width(*best) + 1 == columns;
    if (!has_row_names || starts_with_names()) return best;
    throw input_error{where(file, *best) + ": " + counted(columns - 1, "name") + " above rows of " +
                      counted(columns, "cell") + "; add the missing one, or give --header no if this is a title"};
  }

  const records* rows_;
  std::span<const std::string> names_;
};

}  // namespace hyperlz::detail
