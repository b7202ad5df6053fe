#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/detail/table_layout.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz::io {

struct table_options {
  std::optional<char> separator{};  ///< ' ' is any run of blanks
  std::optional<bool> has_header{};
  bool is_ragged = false;  ///< Short rows are padded with empty cells, as series of unequal length need
};

/// A CSV, TSV or blank-separated file, gzipped or not. The separator, the header and any title rows are
/// found from the first lines. Empty rows, and lines that start with `#`, are skipped.
class table {
 public:
  explicit table(const std::filesystem::path& path, const table_options& options = {}) : name_{path.string()} {
    line_reader lines{path};
    std::vector<std::string> head;
    std::vector<std::size_t> head_lines;
    for (std::size_t bytes = 0; head.size() < 8 || (head.size() < 200 && bytes < (1U << 16));) {
      const auto line = next_row(lines);
      if (!line) break;
      bytes += head.emplace_back(*line).size();
      head_lines.push_back(lines.number());
    }
    separator_ = options.separator ? *options.separator : detail::find_separator(head);
    const std::vector<detail::text_row> rows = detail::split_rows(head, separator_);
    const detail::table_layout layout{rows, options.has_header};
    if (layout.first_data == rows.size()) throw input_error{name_ + ": there are no rows of numbers"};
    if (!options.separator) refuse_lone_decimal_commas(rows, layout, head_lines);
    is_numeric_ = layout.is_numeric;
    if (layout.header) header_ = rows[*layout.header];

    for (std::size_t row = layout.first_data; row < head.size(); ++row)
      add_row(head[row], head_lines[row], options.is_ragged);
    while (const auto line = next_row(lines)) add_row(*line, lines.number(), options.is_ragged);
    if (options.is_ragged) is_numeric_.resize(widest_, true);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] std::size_t columns() const { return is_numeric_.size(); }
  [[nodiscard]] bool has_header() const { return !header_.empty(); }

  /// Whether the first rows hold mostly numbers there.
  [[nodiscard]] bool is_numeric(std::size_t column) const { return is_numeric_[column]; }
  [[nodiscard]] std::size_t line_of(std::size_t row) const { return lines_[row]; }
  [[nodiscard]] std::string where(std::size_t row) const { return name_ + ":" + std::to_string(lines_[row]); }

  /// The header's name for it, or else its number from 1.
  [[nodiscard]] std::string column_name(std::size_t column) const {
    return column < header_.size() ? header_[column] : std::to_string(column + 1);
  }

  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    return starts_[row] + column < starts_[row + 1] ? cells_[starts_[row] + column] : std::string_view{};
  }

  /// Missing values become NaN. Anything else that is not a finite number is an error.
  [[nodiscard]] matrix<double> numbers(std::span<const std::size_t> columns) const {
    auto values = matrix<double>::for_overwrite(rows(), columns.size());
    decimal_marks marks;
    for (std::size_t row = 0; row < rows(); ++row) {
      for (std::size_t at = 0; at < columns.size(); ++at) values(row, at) = number(row, columns[at], marks);
    }
    if (marks.comma && marks.point)
      fail(*marks.comma, "has a comma, but " + describe(*marks.point) +
                             " has a decimal point; save the numbers without thousands separators");
    if (marks.comma && !marks.has_sure_comma && separator_ != ';')
      fail(*marks.comma, "may have a decimal comma or a thousands separator; save the numbers with neither");
    return values;
  }

 private:
  struct place {
    std::size_t row;
    std::size_t column;
  };

  struct decimal_marks {
    std::optional<place> comma;
    std::optional<place> point;
    bool has_sure_comma = false;
  };

  static std::optional<std::string_view> next_row(line_reader& lines) {
    while (const auto line = lines.next()) {
      if (line->find('\0') != std::string_view::npos) lines.fail("a NUL byte; this is not a table in UTF-8");
      if (!detail::is_comment(*line) && line->find_first_not_of(" \t,;|\"\x1a") != std::string_view::npos) return line;
    }
    return std::nullopt;
  }

  /// One name above rows such as `1,5` is one column or a title above two.
  void refuse_lone_decimal_commas(std::span<const detail::text_row> rows, const detail::table_layout& layout,
                                  std::span<const std::size_t> lines) const {
    const auto is_split_number = [](const detail::text_row& row) {
      return row.size() == 1 || (row.size() == 2 && detail::parse_number(row[0] + "." + row[1]));
    };
    if (separator_ != ',' || layout.width != 2 || layout.header || layout.first_data == 0 ||
        rows[layout.first_data - 1].size() != 1)
      return;
    if (!std::ranges::all_of(rows.subspan(layout.first_data), is_split_number)) return;
    throw input_error{name_ + ":" + std::to_string(lines[layout.first_data]) +
                      ": the comma may separate two columns or be a decimal comma; name the separator"};
  }

  void add_row(std::string_view line, std::size_t number, bool is_ragged) {
    lines_.push_back(number);
    if (!cells_.add_line(line, separator_)) throw input_error{where(rows() - 1) + ": a quote is not closed"};
    std::size_t width = cells_.size() - starts_.back();
    while (width > columns() && cells_[starts_.back() + width - 1].empty()) cells_.truncate(starts_.back() + --width);
    if (width != columns() && !is_ragged) {
      throw input_error{where(rows() - 1) + ": " + std::to_string(width) + " cells where other rows have " +
                        std::to_string(columns()) + (width < columns() ? "; the line may be cut short" : "")};
    }
    widest_ = std::max(widest_, width);
    starts_.push_back(cells_.size());
    if (is_ragged && widest_ * rows() > 64 * cells_.size() + (1U << 20))
      throw limit_error{where(rows() - 1) + ": the rows differ too much in length"};
  }

  double number(std::size_t row, std::size_t column, decimal_marks& marks) const {
    const std::string_view text = cell(row, column);
    if (const auto value = detail::parse_number(text)) {
      if (!marks.point && text.find('.') != std::string_view::npos) marks.point = {row, column};
      return *value;
    }
    if (const auto value = detail::parse_comma_number(text)) {
      if (!marks.comma) marks.comma = {row, column};
      const std::size_t whole = text.find(',') - (text[0] == '-' ? 1 : 0);
      marks.has_sure_comma |= text.size() - text.find(',') != 4 || whole > 3 || text[text.find(',') - whole] == '0';
      return *value;
    }
    if (!detail::is_missing(text)) fail({row, column}, "is not a finite number");
    return NAN;
  }

  [[nodiscard]] std::string describe(place at) const {
    return detail::in_quotes(cell(at.row, at.column)) + " on line " + std::to_string(lines_[at.row]);
  }

  [[noreturn]] void fail(place at, const std::string& cause) const {
    throw input_error{where(at.row) + ": " + detail::in_quotes(cell(at.row, at.column)) + " in column " +
                      column_name(at.column) + " " + cause};
  }

  std::string name_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<bool> is_numeric_;
  detail::cell_store cells_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::size_t> lines_;
  std::size_t widest_ = 0;
};

}  // namespace hyperlz::io
