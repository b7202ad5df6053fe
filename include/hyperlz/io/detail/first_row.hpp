#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/error.hpp>
#include <hyperlz/io/detail/records.hpp>
#include <span>
#include <string>
#include <string_view>

// Whether a first row that has the shape of the data is a header all the same.
namespace hyperlz::detail {

enum class first_row : std::uint8_t { data, header, unclear };

inline bool is_header(first_row verdict, const std::string& where) {
  if (verdict != first_row::unclear) return verdict == first_row::header;
  throw input_error{where + ": this row may be a header or data; give --header yes or --header no"};
}

/// Among texts, a header is a few short words that no other row repeats. `cell(row, column)` gives a `string_view`.
template <class Cell>
first_row judge_first_texts(std::size_t rows, std::size_t columns, const Cell& cell) {
  bool has_heading = false;
  std::size_t length = 0;
  std::size_t length_below = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    const std::string_view name = cell(0, column);
    if (name.size() > 24 || std::ranges::count(name, ' ') > 1 || is_number(name)) return first_row::data;
    for (std::size_t row = 1; row < rows; ++row) {
      if (cell(row, column) == name) return first_row::data;
      length_below += cell(row, column).size();
    }
    length += name.size();
    has_heading |= is_among(lower_case(name), {"label", "labels", "class", "category", "target", "topic", "sentiment",
                                               "text", "sentence", "review", "message", "sequence", "content"});
  }
  if (has_heading && rows > 1) return first_row::header;
  return columns > 1 && length_below > 2 * length * rows ? first_row::unclear : first_row::data;
}

/// Columns may be named by numbers: 0, 1, 2 by pandas, or years, or wavelengths. `data` starts with the row in doubt.
inline first_row judge_first_numbers(const records& rows, std::span<const std::size_t> data) {
  if (data.size() < 2) return first_row::data;
  const std::span<const std::size_t> below = data.subspan(1, std::min<std::size_t>(data.size() - 1, 20));
  std::size_t count = 0;
  std::size_t over_fractions = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  for (std::size_t column = 0; column < rows.width(data[0]); ++column) {
    if (!is_number(rows.cell(data[0], column))) continue;
    const auto name = parse_count(rows.cell(data[0], column));
    if (!name || (count != 0 && *name <= last)) return first_row::data;
    first = count++ == 0 ? *name : first;
    last = *name;
    const auto is_fraction = [&](std::size_t row) {
      return rows.cell(row, column).find_first_of(".,") != std::string::npos;
    };
    over_fractions += 2 * std::ranges::count_if(below, is_fraction) > std::ssize(below) ? 1U : 0U;
  }
  const bool are_consecutive = count != 0 && last - first + 1 == count;
  const bool has_corner = rows.cell(data[0], 0).empty();
  if (are_consecutive && first == 0) {
    if ((has_corner && rows.cell(below[0], 0) == "0") || (count >= 4 && over_fractions == count))
      return first_row::header;
    if (has_corner || count >= 2) return first_row::unclear;
  }
  const bool are_years = are_consecutive && count >= 2 && first >= 1800 && last <= 2200;
  return are_years || (count >= 3 && below.size() >= 3 && 2 * over_fractions > count) ? first_row::unclear
                                                                                      : first_row::data;
}

}  // namespace hyperlz::detail
