#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/output_file.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hyperlz::io {

/// Appends the shortest text that reads back as the same value; a whole number gets no exponent.
template <class Number>
  requires std::is_arithmetic_v<Number>
void append_number(std::string& out, Number value) {
  std::array<char, 32> digits;  // NOLINT(*-member-init)
  if constexpr (std::floating_point<Number>) {
    constexpr Number exact_integers = 1e15F;
    if (std::abs(value) < exact_integers && static_cast<Number>(static_cast<std::int64_t>(value)) == value) {
      append_number(out, static_cast<std::int64_t>(value));
      return;
    }
  }
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

/// Appends a cell of text, quoted as RFC 4180 says. Text that a spreadsheet would run as a formula gets an
/// apostrophe in front; a signed number, such as the class -1, is no formula.
inline void append_cell(std::string& out, std::string_view text) {
  const bool is_signed_number = text.size() > 1 && (text[0] == '-' || text[0] == '+') &&
                                text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  const bool is_formula = !is_signed_number && text.find_first_of("=+-@\t\r") == 0;
  const bool needs_quotes = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (needs_quotes) out += '"';
  if (is_formula) out += '\'';
  for (const char symbol : text) out.append(symbol == '"' ? 2 : 1, symbol);
  if (needs_quotes) out += '"';
}

/// Calls `append_row(text, row)` for each row, on all lanes, and writes the text in order.
template <executor Executor, std::invocable<std::string&, std::size_t> AppendRow>
void write_rows(Executor&& exec, const output_file& file, std::size_t rows, std::size_t cells_per_row,
                const AppendRow& append_row) {
  const std::size_t rows_per_task = detail::divide_up<std::size_t>(1U << 15, cells_per_row + 1);
  const std::size_t tasks_per_round = 4 * exec.lanes();
  std::vector<std::string> formatted;
  std::vector<std::string> writing;
  // Each round's first task writes the round before, so that formatting and writing overlap.
  for (std::size_t first = 0; first < rows || !formatted.empty(); first += tasks_per_round * rows_per_task) {
    formatted.swap(writing);
    formatted.resize(first < rows ? std::min(tasks_per_round, detail::divide_up(rows - first, rows_per_task)) : 0);
    exec.run(formatted.size() + 1, [&](std::size_t task, std::size_t /*lane*/) {
      if (task == 0) {
        for (const std::string& text : writing) file.write(text);
        return;
      }
      std::string text = std::move(formatted[task - 1]);
      text.clear();
      const std::size_t begin = first + (task - 1) * rows_per_task;
      for (std::size_t row = begin; row < std::min(rows, begin + rows_per_task); ++row) append_row(text, row);
      formatted[task - 1] = std::move(text);
    });
  }
}

/// CSV or TSV with a header. The first column, `name`, holds the rows' names, and a last one, `class`, any labels.
template <executor Executor, class Number>
void write_table(Executor&& exec, const output_file& file, matrix_view<const Number> values,
                 std::span<const std::string> row_names, std::span<const std::string> column_names,
                 char separator = ',', std::span<const std::string> labels = {}) {
  if (row_names.size() != values.rows() || column_names.size() != values.columns()) {
    throw input_error{"a table needs one name for each row and column"};
  }
  std::string header = "name";
  for (const std::string& name : column_names) append_cell(header += separator, name);
  file.write(header + (labels.empty() ? "" : separator + std::string{"class"}) + '\n');
  write_rows(exec, file, values.rows(), values.columns(), [&](std::string& text, std::size_t row) {
    append_cell(text, row_names[row]);
    for (const Number value : values.row(row)) append_number(text += separator, value);
    if (!labels.empty()) append_cell(text += separator, labels[row]);
    text += '\n';
  });
}

}  // namespace hyperlz::io
