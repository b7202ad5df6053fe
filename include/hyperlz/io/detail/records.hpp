#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/detail/cells.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz::detail {

/// Text cut into rows of cells, which are quoted as in RFC 4180. Blanks around a cell and rows of empty cells are
/// dropped. The separator ' ' stands for any run of blanks.
class records {
 public:
  records() = default;

  /// Each line of `text` ends with LF.
  records(std::string_view text, char separator) : separator_{separator} {
    text_.reserve(text.size());
    for (std::size_t line = 1; !text.empty();) {
      const bool is_marked = text.front() == '#' && (text[1] != separator || separator == ' ');
      // A quote in a comment must not reach into the lines below.
      std::string_view rest = is_marked ? text.substr(0, text.find('\n') + 1) : text;
      const std::size_t size = rest.size();
      add_row(rest, line, is_marked);
      line += static_cast<std::size_t>(std::ranges::count(text.substr(0, size - rest.size()), '\n'));
      text.remove_prefix(size - rest.size());
    }
  }

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::size_t line(std::size_t row) const { return rows_[row].line; }
  [[nodiscard]] std::size_t width(std::size_t row) const { return rows_[row].end - first_cell(row); }

  /// The width without the empty cells at the end.
  [[nodiscard]] std::size_t filled(std::size_t row) const {
    std::size_t cells = width(row);
    while (cell(row, cells - 1).empty()) --cells;
    return cells;
  }

  /// Empty past the row's end.
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    const std::size_t at = first_cell(row) + column;
    return at < rows_[row].end ? std::string_view{&text_[ends_[at]], ends_[at + 1] - ends_[at]} : std::string_view{};
  }

  template <class Predicate>
  [[nodiscard]] std::size_t count(std::size_t row, const Predicate& holds) const {
    std::size_t cells = 0;
    for (std::size_t column = 0; column < width(row); ++column) cells += holds(cell(row, column)) ? 1U : 0U;
    return cells;
  }

  /// Whether it starts with `#`, as comments do, and some data. A first cell that is only `#` is no mark.
  [[nodiscard]] bool is_marked(std::size_t row) const { return rows_[row].is_marked; }

  /// Those that were dropped and had separators or quotes.
  [[nodiscard]] std::size_t empty_rows() const { return empty_rows_; }

  /// The first line on which a quote opens and is never closed.
  [[nodiscard]] std::optional<std::size_t> open_quote() const { return open_quote_; }

 private:
  struct row_entry {
    std::size_t end;
    std::size_t line : 63;
    bool is_marked : 1;
  };

  [[nodiscard]] std::size_t first_cell(std::size_t row) const { return row == 0 ? 0 : rows_[row - 1].end; }
  [[nodiscard]] bool ends_cell(char symbol) const {
    return symbol == separator_ || symbol == '\n' || (separator_ == ' ' && symbol == '\t');
  }
  [[nodiscard]] bool is_padding(char symbol) const { return symbol == ' ' || (symbol == '\t' && separator_ != '\t'); }

  void add_row(std::string_view& rest, std::size_t line, bool is_marked) {
    const std::size_t first = ends_.size();
    const std::string_view start = rest;
    for (bool has_ended = false; !has_ended;) {
      while (is_padding(rest.front())) rest.remove_prefix(1);
      if (separator_ == ' ' && rest.front() == '\n' && ends_.size() > first) break;
      if (rest.front() != '"' || !take_quoted(rest)) {
        // Texts between tabs are seldom quoted, and may well start with a quote.
        if (rest.front() == '"' && separator_ != '\t' && !is_marked && !open_quote_ && !is_closed_on_line(rest))
          open_quote_ = line;
        take_plain(rest);
      }
      ends_.push_back(text_.size());
      has_ended = rest.front() == '\n';
      if (!has_ended) rest.remove_prefix(1);
    }
    rest.remove_prefix(1);
    if (text_.size() == ends_[first - 1]) {
      empty_rows_ += trimmed(start.substr(0, start.size() - rest.size() - 1)).empty() ? 0U : 1U;
      return ends_.resize(first);
    }
    rows_.push_back({ends_.size() - 1, line & (~std::size_t{0} >> 1), is_marked});
  }

  void take_plain(std::string_view& rest) {
    std::size_t end = 0;
    while (!ends_cell(rest[end])) ++end;
    std::string_view cell = trimmed(rest.substr(0, end));
    // Some loggers end each row with a semicolon.
    if (rest[end] == '\n' && cell.ends_with(';') && (cell.size() == 1 || is_number(cell.substr(0, cell.size() - 1))))
      cell.remove_suffix(1);
    text_ += cell;
    rest.remove_prefix(end);
  }

  static bool is_closed_on_line(std::string_view rest) { return rest[rest.find_first_of("\"\n", 1)] == '"'; }

  /// False if the quote that closes it does not also end the cell.
  bool take_quoted(std::string_view& rest) {
    std::size_t close = rest.find('"', 1);
    while (close != std::string_view::npos && rest[close + 1] == '"') close = rest.find('"', close + 2);
    if (close == std::string_view::npos) return false;
    std::size_t end = close + 1;
    while (!ends_cell(rest[end]) && is_padding(rest[end])) ++end;
    if (!ends_cell(rest[end])) return false;
    for (std::size_t at = 1; at < close; at += rest[at] == '"' ? 2U : 1U) text_ += rest[at];
    rest.remove_prefix(end);
    return true;
  }

  char separator_ = ',';
  std::string text_;
  std::vector<std::size_t> ends_{0};
  std::vector<row_entry> rows_;
  std::size_t empty_rows_ = 0;
  std::optional<std::size_t> open_quote_;
};

}  // namespace hyperlz::detail
