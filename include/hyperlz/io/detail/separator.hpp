#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/detail/records.hpp>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace hyperlz::detail {

inline constexpr std::size_t sampled_rows = 200;

/// The rows that show a table's shape: those without a `#` in front, unless the numbers are all behind one.
inline std::vector<std::size_t> telling_rows(const records& rows) {
  std::vector<std::size_t> plain;
  std::vector<std::size_t> all;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows.is_marked(row)) plain.push_back(row);
  }
  if (std::ranges::any_of(plain, [&](std::size_t row) { return rows.count(row, is_number) != 0; })) return plain;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const bool is_remark = rows.width(row) == 1 || first_word(rows.cell(row, 0)) == "#";
    if (!rows.is_marked(row) || !is_remark) all.push_back(row);
  }
  return all;
}

/// The most common number of cells in the first rows. Those with a number count for more than all the others.
inline std::size_t usual_width(const records& rows, std::span<const std::size_t> telling) {
  std::map<std::size_t, std::size_t> votes;
  std::size_t usual = 0;
  for (const std::size_t row : telling.first(std::min(telling.size(), sampled_rows))) {
    votes[rows.width(row)] += rows.count(row, is_number) != 0 ? sampled_rows : 1;
    if (votes[rows.width(row)] > votes[usual]) usual = rows.width(row);
  }
  return usual;
}

/// How well a separator explains one row. Tabs, semicolons and bars are seldom there by chance, and blanks often are.
inline double separator_score(const records& rows, std::size_t row, char separator) {
  const auto width = static_cast<double>(rows.width(row));
  const auto numbers = static_cast<double>(rows.count(row, is_number));
  if (numbers == 0) return rows.filled(row) < 2 || separator == ' ' ? 0 : separator == '\t' ? 2.1 : 0.5;
  if (separator != ',' && separator != ' ') return 2.1;
  const double score = 1 + (numbers + static_cast<double>(rows.count(row, is_missing))) / width;
  return separator == ',' ? score : 3 * numbers < width ? 0.3 : 0.95 * score;
}

/// The separator that turns most of the first lines into rows of one width. Of equals the rarer character wins, since
/// `1,5;2,5` is two numbers.
inline char find_separator(std::string_view text) {
  std::size_t end = 0;
  for (std::size_t lines = 0; end < text.size() && (lines < 8 || (lines < sampled_rows && end < (1U << 16)));) {
    lines += text[end] != '#' || end > (1U << 20) ? 1U : 0U;
    end = text.find('\n', end) + 1;
  }
  char best = ',';
  double best_score = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const records rows{text.substr(0, end), separator};
    const std::vector<std::size_t> telling = telling_rows(rows);
    const std::size_t width = usual_width(rows, telling);
    double score = 0;
    std::size_t fitting = 0;
    bool has_numbers = false;
    for (const std::size_t row : telling) {
      if (rows.width(row) != width || width < 2) continue;
      score += separator_score(rows, row, separator);
      has_numbers |= rows.count(row, is_number) != 0;
      ++fitting;
    }
    // A few lines of text with a comma or a tab in them make no table.
    if (score <= best_score || (!has_numbers && 2 * fitting <= telling.size())) continue;
    best = separator;
    best_score = score;
  }
  return best;
}

}  // namespace hyperlz::detail
