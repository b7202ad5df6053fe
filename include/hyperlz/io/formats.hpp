#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/read_options.hpp>
#include <string>
#include <string_view>

namespace hyperlz::io {

/// The format that `options` names, or else the one that the file's name does. A name that says nothing means
/// a table if options for tables are given, and otherwise stays `by_extension`: one item.
inline item_format format_of(const std::filesystem::path& path, const read_options& options) {
  if (options.format != item_format::by_extension) return options.format;
  constexpr std::array<std::string_view, 8> fasta{".fasta", ".fa", ".fna", ".faa", ".ffn", ".frn", ".fas", ".fsa"};
  const std::string extension = detail::format_extension(path);
  const std::string stem = detail::lower_case(detail::bare_stem(path));
  const bool has_table_options =
      options.window != 0 || !options.label.empty() || !options.columns.empty() || options.separator;
  if (std::ranges::find(fasta, extension) != fasta.end()) return item_format::fasta;
  if (extension == ".ts") return item_format::ts;
  if (extension == ".arff") return item_format::arff;
  if (extension == ".npy") return item_format::npy;
  if (extension == ".tsp") return item_format::tsplib;
  if (extension == ".tsv" && !has_table_options && (stem.ends_with("train") || stem.ends_with("test")))
    return item_format::rows;
  return extension == ".csv" || extension == ".tsv" || has_table_options ? item_format::table
                                                                         : item_format::by_extension;
}

}  // namespace hyperlz::io
