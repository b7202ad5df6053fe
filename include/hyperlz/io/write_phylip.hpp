#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/write_table.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace hyperlz::io {

/// Names of exactly ten characters that PHYLIP accepts. Those that cutting would make equal end in `~` and
/// the item's number from 1.
inline std::vector<std::string> phylip_names(std::span<const std::string> names) {
  constexpr std::size_t length = 10;
  std::vector<std::string> result;
  std::map<std::string, std::size_t> uses;
  for (const std::string& name : names) {
    std::string& cut = result.emplace_back(name.substr(0, length));
    std::ranges::replace_if(
        cut,
        [](char symbol) {
          return symbol <= ' ' || symbol >= '~' || std::string_view{"()[]:;,'"}.find(symbol) != std::string_view::npos;
        },
        '_');
    ++uses[cut];
  }
  for (std::size_t item = 0; item < result.size(); ++item) {
    const std::string suffix = "~" + std::to_string(item + 1);
    if (result[item].empty() || uses[result[item]] > 1)
      result[item] = result[item].substr(0, length - suffix.size()) + suffix;
    result[item].resize(length, ' ');
  }
  return result;
}

/// A square matrix as `neighbor` reads it. It must be symmetric; its diagonal is written as 0.
template <executor Executor, class Number>
void write_phylip(Executor&& exec, const output_file& file, matrix_view<const Number> values,
                  std::span<const std::string> names) {
  if (values.rows() != values.columns() || names.size() != values.rows())
    throw input_error{"PHYLIP takes a square matrix, with one name a row"};
  const std::vector<std::string> short_names = phylip_names(names);
  file.write("    " + std::to_string(values.rows()) + "\n");
  write_rows(exec, file, values.rows(), values.columns(), [&](std::string& text, std::size_t row) {
    text += short_names[row];
    for (std::size_t column = 0; column < values.columns(); ++column)
      append_number(text += ' ', column == row ? Number{0} : values(row, column));
    text += '\n';
  });
}

}  // namespace hyperlz::io
