#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/read_options.hpp>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz {
namespace io {

/// In the order of `item_format`.
inline constexpr std::array<std::string_view, 14> format_spellings{
    "auto", "bytes", "lines", "labeled-lines", "fasta", "table",   "rows",
    "ts",   "arff",  "npy",   "tsplib",        "fastq", "genbank", "jsonl"};

inline bool holds_residues(item_format format) {
  return format == item_format::fasta || format == item_format::fastq || format == item_format::genbank;
}

/// The format that `options` names, or else the one that the file's name does. A name that says nothing means
/// a table if options for tables are given, and otherwise stays `by_extension`.
inline item_format format_of(const std::filesystem::path& path, const read_options& options) {
  using detail::is_among;
  if (options.format != item_format::by_extension) return options.format;
  const std::string extension = detail::format_extension(path);
  const std::string stem = detail::lower_case(detail::bare_stem(path));
  const bool has_table_options = options.window != 0 || !options.label.empty() || !options.group.empty() ||
                                 !options.columns.empty() || options.separator;
  if (is_among(extension, {".fasta", ".fa", ".fna", ".faa", ".ffn", ".frn", ".fas", ".fsa", ".mfa", ".afa", ".pep",
                           ".mpfa", ".fst"}))
    return item_format::fasta;
  if (is_among(extension, {".fastq", ".fq"})) return item_format::fastq;
  if (is_among(extension, {".gb", ".gbk", ".gbff", ".genbank", ".embl"})) return item_format::genbank;
  if (is_among(extension, {".jsonl", ".ndjson"})) return item_format::jsonl;
  if (extension == ".ts") return item_format::ts;
  if (extension == ".arff") return item_format::arff;
  if (extension == ".npy") return item_format::npy;
  if (extension == ".tsp") return item_format::tsplib;
  if (extension == ".tsv" && !has_table_options && (stem.ends_with("train") || stem.ends_with("test")))
    return item_format::rows;
  return extension == ".csv" || extension == ".tsv" || has_table_options ? item_format::table
                                                                         : item_format::by_extension;
}

}  // namespace io

namespace detail {

inline std::string spelling_of(io::item_format format) {
  return std::string{format == io::item_format::by_extension ? "bytes"
                                                             : io::format_spellings[static_cast<std::size_t>(format)]};
}

/// The format that a file's first bytes leave no doubt about, or `by_extension`.
inline io::item_format format_of_contents(std::string_view start) {
  if (start.starts_with("\x93NUMPY")) return io::item_format::npy;
  if (start.starts_with("LOCUS       ")) return io::item_format::genbank;
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  std::vector<std::string_view> lines;
  for_each_part(start, start.find('\n') == std::string_view::npos ? "\r" : "\n", [&](std::string_view line) {
    line = trimmed(line.substr(0, line.find('\r')));
    if (!line.empty()) lines.push_back(line);
  });
  const auto is_residues = [](std::string_view line) {
    return std::ranges::all_of(line, [](char symbol) { return is_letter(symbol) || symbol == '-' || symbol == '*'; });
  };
  const auto is_header = [](std::string_view line) { return line.starts_with('>'); };
  if (lines.size() >= 3 && lines[0].starts_with('@') && is_residues(lines[1]) && lines[2].starts_with('+'))
    return io::item_format::fastq;
  const bool is_fasta = lines.size() >= 2 && is_header(lines[0]) && !is_header(lines[1]) &&
                        std::ranges::all_of(lines, [&](auto line) { return is_header(line) || is_residues(line); });
  return is_fasta ? io::item_format::fasta : io::item_format::by_extension;
}

/// Measuring these as bytes would compare their packaging.
inline void refuse_unread_format(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  const bool wraps_known = is_among(extension, {".zip", ".7z", ".rar", ".lz4", ".lzma", ".lz", ".br", ".z"}) &&
                           io::format_of(path.stem(), {}) != io::item_format::by_extension;
  if (wraps_known) throw input_error{path.string() + ": " + extension + " is not expanded; expand it first"};
  if (!is_among(extension, {".sam", ".bam", ".cram", ".2bit", ".sra", ".aln", ".sto", ".nex", ".nexus", ".phy"}))
    return;
  throw input_error{path.string() + ": sequences are not read from " + extension +
                    " files; convert it to FASTA, or give --format bytes"};
}

/// `formats` are those of all the files that were read.
inline void refuse_unused_options(const io::read_options& options, std::span<const io::item_format> formats,
                                  const std::string& file) {
  using enum io::item_format;
  const auto require = [&](bool is_given, const char* option, std::initializer_list<io::item_format> takers) {
    if (!is_given || std::ranges::find_first_of(formats, takers) != formats.end()) return;
    throw input_error{file + " is read as " + spelling_of(formats.front()) + ", to which " + option +
                      " does not apply; --format names another format"};
  };
  require(!options.label.empty(), "--label", {table, rows, npy, arff, lines, labeled_lines, jsonl});
  require(!options.field.empty(), "--field", {jsonl});
  require(!options.group.empty(), "--group", {table, rows, npy});
  require(!options.columns.empty(), "--columns", {table, rows, npy});
  require(options.separator.has_value(), "--separator", {table, rows});
  require(options.has_header.has_value(), "--header", {table, rows, lines, labeled_lines});
  require(options.missing != io::missing_rule::interpolate, "--missing", {table, rows, npy, ts, arff});
  require(options.axes.has_value(), "--axes", {npy});
  require(options.fasta_by_file, "--by-file", {fasta, fastq, genbank});
  require(options.both_strands, "--both-strands", {fasta, fastq, genbank});
  require(options.characters, "--characters", {by_extension, bytes, lines, labeled_lines, table, jsonl});
}

}  // namespace detail
}  // namespace hyperlz
