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
#include <vector>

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
  return length_below > 2 * length * rows ? first_row::unclear : first_row::data;
}

/// A row's numbers if each is above the one before, and otherwise none.
inline std::vector<double> rising_numbers(const records& rows, std::size_t row) {
  std::vector<double> values;
  for (std::size_t column = 0; column < rows.width(row); ++column) {
    const auto value = parse_any_number(rows.cell(row, column));
    if (value && !values.empty() && *value <= values.back()) return {};
    if (value) values.push_back(*value);
  }
  return values;
}

/// Columns may be named by numbers: 0, 1, 2 by pandas, or years, or wavelengths. `data` starts with the row in doubt.
inline first_row judge_first_numbers(const records& rows, std::span<const std::size_t> data) {
  const std::vector<double> names = rising_numbers(rows, data[0]);
  if (data.size() < 2 || names.empty()) return first_row::data;
  const std::span<const std::size_t> below = data.subspan(1, std::min<std::size_t>(data.size() - 1, 20));
  const auto mostly = [&](const auto& holds) { return 2 * std::ranges::count_if(below, holds) > std::ssize(below); };
  const bool are_whole =
      rows.count(data[0], [](std::string_view cell) { return parse_count(cell).has_value(); }) == names.size();
  const bool over_fractions = mostly([&](std::size_t row) { return 2 * rows.count(row, is_fraction) > names.size(); });
  if (are_whole && names.front() == 0 && names.back() + 1 == static_cast<double>(names.size())) {
    const bool has_corner = rows.cell(data[0], 0).empty();
    if ((has_corner && rows.cell(below[0], 0) == "0") || (names.size() >= 4 && over_fractions))
      return first_row::header;
    if (has_corner || names.size() >= 2) return first_row::unclear;
  }
  const auto are_years = [](const std::vector<double>& values) {
    return values.size() >= 2 && values.front() >= 1900 && values.back() <= 2100;
  };
  const auto are_even = [](const std::vector<double>& values) {
    for (std::size_t at = 2; at < values.size(); ++at) {
      if (std::abs((values[at] - values[at - 1]) / (values[1] - values[0]) - 1) > 0.01) return false;
    }
    return values.size() >= 5;
  };
  const auto stands_out = [&](const auto& holds) {
    return holds(names) &&
           std::ranges::none_of(below, [&](std::size_t row) { return holds(rising_numbers(rows, row)); });
  };
  const bool may_name = (are_whole && stands_out(are_years)) || stands_out(are_even) ||
                        (are_whole && names.size() >= 3 && below.size() >= 3 && over_fractions);
  return may_name ? first_row::unclear : first_row::data;
}

}  // namespace hyperlz::detail
