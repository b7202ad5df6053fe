#pragma once

#include <cstddef>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/io/write_table.hpp>
#include <span>
#include <string>
#include <string_view>

namespace hyperlz {
namespace detail {

inline std::string arff_text(std::string_view text) {
  constexpr std::string_view special = "'\"\\%\n\r\t";
  constexpr std::string_view escaped = "'\"\\%nrt";
  std::string out = "'";
  for (const char symbol : text) {
    const std::size_t at = special.find(symbol);
    if (at != std::string_view::npos) out += '\\';
    out += at != std::string_view::npos ? escaped[at] : symbol;
  }
  return out + "'";
}

}  // namespace detail

namespace io {

/// WEKA's format: a numeric attribute a column, and then the class if any row has a label. Attributes are
/// numbered, since names may repeat, and rows have no names, since a string attribute stops most classifiers.
template <executor Executor, class Number>
void write_arff(Executor&& exec, const output_file& file, matrix_view<const Number> values,
                std::span<const std::string> column_names, std::span<const std::string> labels) {
  std::string header = "@relation hyperlz\n\n";
  for (std::size_t column = 0; column < values.columns(); ++column) {
    header += "@attribute " + detail::arff_text(std::to_string(column + 1) + " " + column_names[column]) + " numeric\n";
  }
  const class_index classes{labels};
  if (classes.has_labels()) {
    header += "@attribute class {";
    for (const std::string& name : classes.names) header += name.empty() ? "" : detail::arff_text(name) + ",";
    header.back() = '}';
    header += '\n';
  }
  file.write(header + "\n@data\n");
  write_rows(exec, file, values.rows(), values.columns(), [&](std::string& text, std::size_t row) {
    for (const Number value : values.row(row)) {
      append_number(text, value);
      text += ',';
    }
    if (classes.has_labels()) text += (labels[row].empty() ? "?" : detail::arff_text(labels[row])) + ",";
    text.back() = '\n';
  });
}

}  // namespace io
}  // namespace hyperlz
