#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/io/table.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hyperlz::detail {

inline std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  return failure == std::errc{} && end == text.data() + text.size() ? std::optional{value} : std::nullopt;
}

/// `names` holds one for each column, and is numbers from 1 where a file has none.
inline std::optional<std::size_t> find_column(const std::vector<std::string>& names, std::string_view wanted) {
  wanted = trimmed(wanted);
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, lower_case(wanted), lower_case);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  const std::size_t number = wanted == "last" || wanted == "-1" ? names.size() : parse_count(wanted).value_or(0);
  return number >= 1 && number <= names.size() ? std::optional{number - 1} : std::nullopt;
}

inline std::size_t require_column(const std::string& file, const std::vector<std::string>& names,
                                  std::string_view wanted) {
  if (const auto column = find_column(names, wanted)) return *column;
  std::string known;
  for (std::size_t at = 0; at < std::min<std::size_t>(names.size(), 12); ++at)
    known += (at != 0 ? ", " : "") + in_quotes(names[at]);
  throw input_error{file + ": there is no column " + in_quotes(wanted) + " among " + known +
                    (names.size() > 12 ? ", ..." : "")};
}

/// The columns that `read_options` names.
struct named_columns {
  std::optional<std::size_t> label;
  std::vector<std::size_t> values;  ///< Empty if none is named

  named_columns(const std::string& file, const std::vector<std::string>& names, const io::read_options& options) {
    if (!options.label.empty())
      label =
          options.label_is_optional ? find_column(names, options.label) : require_column(file, names, options.label);
    for (const std::string& wanted : options.columns) {
      const std::size_t dash = find_column(names, wanted) ? std::string::npos : wanted.find('-', 1);
      const std::size_t first = require_column(file, names, wanted.substr(0, dash));
      const std::size_t last = dash == std::string::npos ? first : require_column(file, names, wanted.substr(dash + 1));
      if (last < first) throw input_error{"the range of columns " + in_quotes(wanted) + " runs backwards"};
      for (std::size_t column = first; column <= last; ++column) values.push_back(column);
    }
    if (label && std::ranges::find(values, *label) != values.end())
      throw input_error{file + ": the label's column cannot also hold values"};
  }
};

inline bool is_index_name(std::string_view name) {
  constexpr std::array<std::string_view, 9> names{"", "#", "id", "idx", "index", "no", "row", "rowid", "unnamed: 0"};
  return std::ranges::find(names, lower_case(name)) != names.end();
}

inline bool is_time_name(std::string_view name) {
  constexpr std::array<std::string_view, 12> words{"time",  "times", "timestamp", "timestep", "date", "datetime",
                                                   "epoch", "frame", "sample",    "seconds",  "step", "tick"};
  const std::string lower = lower_case(name);
  return std::ranges::find(words, lower.substr(0, lower.find_first_of(" _([.-"))) != words.end() ||
         lower.ends_with("timestamp");
}

/// Whether nearly all of a column's first steps satisfy `is_step`.
template <class IsStep>
bool steps_so(const io::table& file, std::size_t column, const IsStep& is_step) {
  const auto value = [&](std::size_t row) {
    return parse_number(file.cell(row, column)).value_or(parse_comma_number(file.cell(row, column)).value_or(NAN));
  };
  const std::size_t rows = std::min<std::size_t>(file.rows(), 2000);
  std::size_t steps = 0;
  for (std::size_t row = 1; row < rows; ++row) steps += is_step(value(row - 1), value(row)) ? 1U : 0U;
  return rows >= 10 && 10 * steps >= 9 * (rows - 1);
}

enum class row_meaning : bool { instant, point };

struct column_roles : named_columns {
  std::vector<std::string> value_names;  ///< Empty without a header
  std::string note;                      ///< Says what was left out

  column_roles(const io::table& file, const io::read_options& options, row_meaning meaning)
      : named_columns{file.name(), names_of(file), options} {
    if (values.empty()) choose_values(file, meaning);
    for (std::size_t at = 0; at < values.size() && file.has_header(); ++at)
      value_names.push_back(file.column_name(values[at]));
  }

  [[nodiscard]] std::string label_of(const io::table& file, std::size_t row) const {
    if (!label) return {};
    if (file.cell(row, *label).empty()) throw input_error{file.where(row) + ": the label is empty"};
    return plain_label(file.cell(row, *label));
  }

  /// `1`, `1.0` and `1.000e+00` are one class.
  static std::string plain_label(std::string_view text) {
    if (text.find_first_of(".,") == std::string_view::npos) return std::string{text};
    const double value = parse_number(text).value_or(parse_comma_number(text).value_or(0.5));
    return value == std::floor(value) && std::abs(value) < 1e15 ? std::to_string(static_cast<long long>(value))
                                                                : std::string{text};
  }

 private:
  static std::vector<std::string> names_of(const io::table& file) {
    std::vector<std::string> names(file.columns());
    for (std::size_t column = 0; column < names.size(); ++column) names[column] = file.column_name(column);
    return names;
  }

  void choose_values(const io::table& file, row_meaning meaning) {
    std::vector<std::size_t> numeric;
    std::string left_out;
    const auto leave_out = [&](std::size_t column, const char* why) {
      left_out += (left_out.empty() ? "" : ", ") + in_quotes(file.column_name(column)) + why;
    };
    for (std::size_t column = 0; column < file.columns(); ++column) {
      std::size_t row = 0;
      while (row < file.rows() && file.cell(row, column).empty()) ++row;
      if (column == label || row == file.rows()) continue;
      file.is_numeric(column) ? numeric.push_back(column) : leave_out(column, " (text)");
    }
    for (const std::size_t column : numeric) {
      const bool is_only_one = values.empty() && column == numeric.back();
      if (!is_only_one && is_clock(file, column, column == numeric.front(), numeric.size(), meaning)) {
        leave_out(column, " (a time or an index)");
      } else {
        values.push_back(column);
      }
    }
    if (values.empty()) throw input_error{file.name() + ": no column holds numbers"};
    if (!left_out.empty()) note = file.name() + ": not using " + left_out;
  }

  static bool is_clock(const io::table& file, std::size_t column, bool is_first, std::size_t numeric_columns,
                       row_meaning meaning) {
    if (file.has_header() && is_index_name(file.column_name(column))) return true;
    if (meaning == row_meaning::instant) {
      constexpr double epoch_seconds = 1e9;
      return (file.has_header() && is_time_name(file.column_name(column))) ||
             steps_so(file, column, [&](double before, double after) {
               return is_first ? after > before : after >= before && before > epoch_seconds;
             });
    }
    if (is_first && numeric_columns > 2 && !file.has_header() &&
        steps_so(file, column, [](double before, double after) { return after == before + 1; })) {
      throw input_error{file.where(0) + ": column " + file.column_name(column) +
                        " counts the rows, and may be an index or a coordinate; name the columns to use"};
    }
    return false;
  }
};

}  // namespace hyperlz::detail
