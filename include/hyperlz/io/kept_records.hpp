#pragma once

#include <algorithm>
#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <hyperlz/io/output_file.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hyperlz::io {

/// Whether `write_kept_records` takes this format.
inline bool has_whole_lines(item_format format) {
  using enum item_format;
  return format == lines || format == labeled_lines || format == jsonl || format == table || format == fasta ||
         format == fastq;
}

/// Copies the file that `items` were read from, expanded and with LF after each line, but for the items that are not
/// kept. Headers and comments stay. It throws `input_error` if it cannot tell which lines are whose.
inline void write_kept_records(output_file& out, const std::filesystem::path& path, item_format format,
                               const dataset& items, const std::vector<bool>& is_kept) {
  line_reader lines{input_file{path}};
  std::size_t started = 0;
  std::size_t lines_in_record = 0;
  bool is_in_quotes = false;
  std::string text;
  while (const auto line = lines.next()) {
    const std::string_view content = detail::trimmed(*line);
    bool starts = false;
    if (format == item_format::fasta) {
      starts = content.starts_with('>');
    } else if (format == item_format::fastq) {
      starts = lines_in_record % 4 == 0 && !content.empty();
      lines_in_record += starts || lines_in_record % 4 != 0 ? 1 : 0;
    } else {
      starts = started < items.size() && items.names[started].ends_with(":" + std::to_string(lines.number()));
    }
    started += starts ? 1 : 0;
    const bool is_of_record = started != 0 && (starts || is_in_quotes || holds_residues(format));
    // A table's quoted cell may go on over several lines.
    if (format == item_format::table && is_of_record)
      is_in_quotes = (is_in_quotes && !starts) != (std::ranges::count(*line, '"') % 2 != 0);
    if (started > items.size()) break;
    if (!is_of_record || is_kept[started - 1]) (text += *line) += '\n';
    if (text.size() >= 1U << 20) out.write(std::exchange(text, {}));
  }
  if (started != items.size()) {
    throw input_error{
        path.string() +
        ": its records cannot be copied, since their lines cannot be told apart; a table must have no column of "
        "names, and FASTQ four lines a record"};
  }
  out.write(text);
}

}  // namespace hyperlz::io
