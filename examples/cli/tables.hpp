#pragma once

#include <algorithm>
#include <filesystem>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/write_arff.hpp>
#include <hyperlz/io/write_npy.hpp>
#include <hyperlz/io/write_phylip.hpp>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "session.hpp"

namespace hyperlz::cli {

/// A result's file, and the format that its extension picks. No extension means CSV.
struct table_file {
  std::filesystem::path path;
  std::string extension;

  table_file(std::filesystem::path named, std::initializer_list<std::string_view> others)
      : path{std::move(named)}, extension{detail::lower_case(path.extension().string())} {
    std::string known = ".csv, .tsv";
    for (const std::string_view other : others) (known += ", ") += other;
    if (extension.empty() || extension == ".csv" || extension == ".tsv" || std::ranges::contains(others, extension))
      return;
    throw input_error{path.string() + ": the extension picks the format, and must be one of " + known};
  }

  [[nodiscard]] char separator() const { return extension == ".tsv" ? '\t' : ','; }
};

/// A line of a summary, such as `accuracy: 0.95`.
inline std::string line_of(const std::string& name, double value) {
  std::string line = name + ": ";
  io::append_number(line, value);
  return line + "\n";
}

struct table_names {
  std::span<const std::string> rows;
  std::span<const std::string> columns;
  std::span<const std::string> labels{};
};

template <class Number>
void save_matrix(session& run, const table_file& out, matrix_view<const Number> values, const table_names& names) {
  if (!run.options.is_root()) return;
  io::output_file file{out.path};
  if (out.extension == ".npy") {
    io::write_npy(file, values);
  } else if (out.extension == ".arff") {
    io::write_arff(run.pool, file, values, names.columns, names.labels);
  } else if (out.extension == ".phy") {
    io::write_phylip(run.pool, file, values, names.rows);
  } else {
    io::write_table(run.pool, file, values, names.rows, names.columns, out.separator(),
                    run.options.class_column ? names.labels : std::span<const std::string>{});
  }
  file.commit();
}

/// A table of text and numbers. `append_row(text, row, separator)` writes a row without its end.
template <class AppendRow>
void save_rows(session& run, const table_file& out, std::string header, std::size_t rows, const AppendRow& append_row) {
  if (!run.options.is_root()) return;
  io::output_file file{out.path};
  std::ranges::replace(header, '\t', out.separator());
  file.write(header + "\n");
  io::write_rows(run.pool, file, rows, 4, [&](std::string& text, std::size_t row) {
    append_row(text, row, out.separator());
    text += '\n';
  });
  file.commit();
}

}  // namespace hyperlz::cli
