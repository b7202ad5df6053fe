#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/detail/notes.hpp>
#include <hyperlz/io/detail/table_layout.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hyperlz::io {

struct table_options {
  std::optional<char> separator{};  ///< ' ' is any run of blanks
  std::optional<bool> has_header{};
  bool is_ragged = false;            ///< Short rows are padded with empty cells, as series of unequal length need
  std::vector<std::string> names{};  ///< A row that holds one of them is the header
};

/// A CSV, TSV or blank-separated file. The separator, the header and any titles are found from the file.
class table {
 public:
  explicit table(input_file file, const table_options& options = {}) : name_{file.name()} {
    split(std::move(file), options.separator);
    if (const auto line = records_.open_quote())
      throw input_error{name_ + ":" + std::to_string(*line) + ": a quote is not closed"};
    detail::table_layout layout{records_, name_, options.has_header, options.names};
    data_ = std::move(layout.data);
    is_numeric_ = std::move(layout.is_numeric);
    if (data_.empty()) throw input_error{name_ + ": there are no rows of data"};
    if (!options.separator && !layout.header) refuse_lone_decimal_commas(layout.width);
    if (layout.has_row_names) header_.emplace_back();
    for (std::size_t column = 0; layout.header && column < records_.filled(*layout.header); ++column)
      header_.emplace_back(records_.cell(*layout.header, column));
    notes_.add(name_, data_.front() - (layout.header ? 1 : 0), "line", "above the data, skipped");
    notes_.add(name_, layout.comments, "comment", "among the data, skipped");
    notes_.add(name_, records_.empty_rows(), "row", "of empty cells, skipped");
    drop_totals();

    check_widths(layout.width, options.is_ragged);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t rows() const { return data_.size(); }
  [[nodiscard]] std::size_t columns() const { return is_numeric_.size(); }
  [[nodiscard]] bool has_header() const { return !header_.empty(); }
  [[nodiscard]] bool has_equal_rows() const { return has_equal_rows_; }
  [[nodiscard]] const detail::note_list& notes() const { return notes_; }

  /// Whether the rows hold mostly numbers there.
  [[nodiscard]] bool is_numeric(std::size_t column) const { return is_numeric_[column]; }
  [[nodiscard]] std::size_t line_of(std::size_t row) const { return records_.line(data_[row]); }
  [[nodiscard]] std::string where(std::size_t row) const { return name_ + ":" + std::to_string(line_of(row)); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    return records_.cell(data_[row], column);
  }

  /// The header's name for it, or else its number from 1. Only a first column of rows' names has an empty one.
  [[nodiscard]] std::string column_name(std::size_t column) const {
    return column < header_.size() && (column == 0 || !header_[column].empty()) ? header_[column]
                                                                                : std::to_string(column + 1);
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

  void split(input_file file, std::optional<char> separator) {
    std::string text;
    text.reserve(static_cast<std::size_t>(file.status().st_size) + 1);
    line_reader lines{std::move(file)};
    while (const auto line = lines.next()) {
      if (line->find('\0') != std::string_view::npos) lines.fail("a NUL byte; this is not a table in UTF-8");
      if (*line != "\x1a") text += *line;
      text += '\n';
    }
    separator_ = separator ? *separator : detail::find_separator(text);
    records_ = {text, separator_};
  }

  /// One name above rows such as `1,5` is one column or a title above two.
  void refuse_lone_decimal_commas(std::size_t width) const {
    const std::size_t above = data_.front() - 1;
    if (separator_ != ',' || width != 2 || data_.front() == 0 || records_.width(above) != 1 ||
        records_.is_marked(above))
      return;
    const auto is_split_number = [this](std::size_t row) {
      return detail::parse_number(std::string{records_.cell(row, 0)} + "." + std::string{records_.cell(row, 1)})
          .has_value();
    };
    if (!std::ranges::all_of(data_, is_split_number)) return;
    throw input_error{where(0) + ": the comma may separate two columns or be a decimal comma; name the separator"};
  }

  /// Last rows with a name such as Total are no data, if the first of them holds a sum or a mean of the rest.
  void drop_totals() {
    const auto is_total_name = [](std::string_view cell) {
      if (cell.ends_with(':')) cell.remove_suffix(1);
      return cell.size() < 12 &&
             detail::is_among(detail::lower_case(cell),
                              {"total", "totals", "grand total", "sum", "mean", "average", "all", "summe", "gesamt"});
    };
    std::size_t end = rows();
    while (end > 2 && end + 3 > rows() && records_.count(data_[end - 1], is_total_name) != 0) --end;
    if (end == rows() || records_.count(data_[end - 1], is_total_name) != 0) return;
    for (std::size_t column = 0; column < columns(); ++column) {
      const auto stated = detail::parse_any_number(cell(end, column));
      double sum = 0;
      for (std::size_t row = 0; row < end && stated; ++row)
        sum += detail::parse_any_number(cell(row, column)).value_or(0);
      const auto is_stated = [&](double value) { return std::abs(value - *stated) <= 0.01 * std::abs(value); };
      if (!stated || sum == 0 || !(is_stated(sum) || is_stated(sum / static_cast<double>(end)))) continue;
      notes_.add(name_, rows() - end, "row", "of totals, left out");
      return data_.resize(end);
    }
  }

  void check_widths(std::size_t least, bool is_ragged) {
    const std::size_t most = std::max(least, header_.size());
    std::size_t widest = header_.size();
    std::size_t cells = 0;
    for (const std::size_t row : data_) widest = std::max(widest, records_.filled(row));
    least = std::min(least, widest);
    for (std::size_t row = 0; row < rows(); ++row) {
      const std::size_t width = records_.width(data_[row]);
      has_equal_rows_ &= width == records_.width(data_.front());
      cells += width;
      if (is_ragged || (width >= least && records_.filled(data_[row]) <= most)) continue;
      throw input_error{where(row) + ": " + detail::counted(width, "cell") + " where other rows have " +
                        std::to_string(least) + (width < least ? "; the line may be cut short" : "")};
    }
    if (widest * rows() > 64 * cells + (1U << 20)) throw limit_error{name_ + ": the rows differ too much in length"};
    is_numeric_.resize(widest);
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
    if (const auto value = detail::parse_grouped_number(text)) {
      // The mark that groups is not the decimal one, in this cell or in any other.
      const std::size_t first = text.find_first_not_of("+-0123456789");
      const bool groups_by_point = text[first] == '.';
      if (groups_by_point || text[first] == ',') (groups_by_point ? marks.comma : marks.point) = {row, column};
      marks.has_sure_comma |= groups_by_point;
      return *value;
    }
    if (!detail::is_missing(text)) fail({row, column}, "is not a finite number");
    return NAN;
  }

  [[nodiscard]] std::string describe(place at) const {
    return detail::in_quotes(cell(at.row, at.column)) + " on line " + std::to_string(line_of(at.row));
  }

  [[noreturn]] void fail(place at, const std::string& cause) const {
    throw input_error{where(at.row) + ": " + detail::in_quotes(cell(at.row, at.column)) + " in column " +
                      column_name(at.column) + " " + cause};
  }

  std::string name_;
  char separator_ = ',';
  detail::records records_;
  std::vector<std::size_t> data_;
  std::vector<std::string> header_;
  std::vector<bool> is_numeric_;
  bool has_equal_rows_ = true;
  detail::note_list notes_;
};

}  // namespace hyperlz::io
