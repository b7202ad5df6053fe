#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/detail/cells.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

// How a table is laid out, judged from its first lines.
namespace hyperlz::detail {

using text_row = std::vector<std::string>;

inline text_row split_row(std::string_view line, char separator) {
  cell_store cells;
  cells.add_line(line, separator);
  text_row row;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) row.emplace_back(cells[cell]);
  return row;
}

/// The most common number of cells; of equals, the one that comes first among rows with a number.
inline std::size_t usual_width(std::span<const text_row> rows) {
  std::map<std::size_t, std::size_t> votes;
  std::size_t usual = 0;
  for (const text_row& row : rows) {
    votes[row.size()] += std::ranges::any_of(row, is_number) ? rows.size() : 1;
    if (votes[row.size()] > votes[usual]) usual = row.size();
  }
  return usual;
}

inline std::vector<text_row> split_rows(std::span<const std::string> lines, char separator) {
  std::vector<text_row> rows;
  for (const std::string& line : lines) rows.push_back(split_row(line, separator));
  return rows;
}

/// The separator that turns most lines into rows of one width that hold numbers. Of equals the rarer
/// character wins, since `1,5;2,5` is two numbers.
inline char find_separator(std::span<const std::string> lines) {
  char best = ',';
  double best_score = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const std::vector<text_row> rows = split_rows(lines, separator);
    const std::size_t width = usual_width(rows);
    double score = 0;
    for (const text_row& row : rows) {
      if (row.size() != width || width < 2) continue;
      const auto numbers = static_cast<double>(std::ranges::count_if(row, is_number));
      const auto gaps = static_cast<double>(std::ranges::count_if(row, is_missing));
      // A separator of the first three kinds is seldom there by chance, and blanks often are.
      score += numbers == 0                           ? 0
               : separator == ',' || separator == ' ' ? 1 + (numbers + gaps) / static_cast<double>(width)
                                                      : 2.1;
    }
    if (score * (separator == ' ' ? 0.95 : 1) > best_score) std::tie(best, best_score) = std::pair{separator, score};
  }
  return best;
}

struct table_layout {
  std::size_t width = 0;
  std::vector<bool> is_numeric;
  std::optional<std::size_t> header;  ///< Among the rows given, as is the next
  std::size_t first_data = 0;

  table_layout(std::span<const text_row> rows, std::optional<bool> has_header)
      : width{usual_width(rows)}, is_numeric(width) {
    find_numeric_columns(rows);
    while (first_data < rows.size() && !holds_data(rows[first_data])) ++first_data;
    if (first_data < rows.size() && first_data + 1 < rows.size() && has_header != false &&
        names_by_number(rows[first_data], rows[first_data + 1]))
      ++first_data;
    if (first_data > 0 && has_header != false) {
      // Of several rows of text the first full one is the header, and the rest give units.
      std::size_t row = first_data;
      while (row > 0 && is_full(rows[row - 1])) --row;
      if (row < first_data) header = width == 1 ? first_data - 1 : row;
    }
    if (has_header == true && !header && first_data < rows.size()) header = first_data++;
  }

 private:
  void find_numeric_columns(std::span<const text_row> rows) {
    std::vector<int> balance(width);
    for (const text_row& row : rows) {
      if (row.size() != width || std::ranges::none_of(row, is_number)) continue;
      for (std::size_t column = 0; column < width; ++column)
        balance[column] += is_number(row[column]) ? 2 : is_missing(row[column]) ? 0 : -1;
    }
    for (std::size_t column = 0; column < width; ++column) is_numeric[column] = balance[column] >= 0;
  }

  /// A row of any width that is mostly numbers where numbers belong is data, even if it is faulty.
  [[nodiscard]] bool holds_data(const text_row& row) const {
    std::size_t numbers = 0;
    std::size_t words = 0;
    for (std::size_t column = 0; column < std::min(width, row.size()); ++column) {
      if (!is_numeric[column]) continue;
      numbers += is_number(row[column]) ? 1U : 0U;
      words += is_number(row[column]) || is_missing(row[column]) ? 0U : 1U;
    }
    const bool all_marked_missing = row.size() == width && words == 0 && std::ranges::all_of(row, is_missing);
    return all_marked_missing || (numbers != 0 && numbers >= words && (row.size() == width || words == 0));
  }

  [[nodiscard]] bool is_full(const text_row& row) const {
    const auto named =
        static_cast<std::size_t>(std::ranges::count_if(row, [](const std::string& cell) { return !cell.empty(); }));
    return row.size() == width &&
           (named == width || (named >= 2 && 2 * named > width) || (width == 2 && row[0].empty()));
  }

  /// pandas names unnamed columns 0, 1, 2, ..., and leaves the corner empty above its index.
  [[nodiscard]] static bool names_by_number(const text_row& row, const text_row& next) {
    std::size_t count = 0;
    bool next_has_fractions = false;
    for (std::size_t column = 0; column < std::min(row.size(), next.size()); ++column) {
      if (!is_number(row[column])) continue;
      if (row[column] != std::to_string(count++)) return false;
      next_has_fractions |= is_number(next[column]) && next[column].find_first_of(".,") != std::string::npos;
    }
    return count >= 2 && (next_has_fractions || (row[0].empty() && next[0] == "0"));
  }
};

}  // namespace hyperlz::detail
