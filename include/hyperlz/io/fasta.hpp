#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// FASTA, FASTQ and GenBank: records of a header and residues.
namespace hyperlz {
namespace detail {

inline void start_record(const io::line_reader& lines, std::string_view header, dataset& records) {
  header = trimmed(header);
  records.add(std::string{}, header.empty() ? lines.where() : std::string{header});
}

/// In upper case, and without blanks.
inline void append_residues(const io::line_reader& lines, std::string_view line, dataset& records) {
  const auto is_residue = [](char symbol) { return symbol > ' ' && symbol <= '~' && symbol != '>'; };
  std::string& sequence = records.sequences.back();
  const std::size_t begin = sequence.size();
  sequence += line;
  if (sequence.size() > max_sequence_length) refuse_long_item(lines.where() + ": record " + records.names.back());
  int others = 0;
  for (char& symbol : std::span{sequence}.subspan(begin)) {
    others |= is_residue(symbol) ? 0 : 1;
    symbol = symbol >= 'a' && symbol <= 'z' ? static_cast<char>(symbol - 'a' + 'A') : symbol;
  }
  if (others == 0) return;
  const auto added = sequence.begin() + static_cast<std::ptrdiff_t>(begin);
  sequence.erase(
      std::remove_if(added, sequence.end(), [](char symbol) { return blanks.find(symbol) != std::string_view::npos; }),
      sequence.end());
  const auto stray =
      std::find_if_not(sequence.begin() + static_cast<std::ptrdiff_t>(begin), sequence.end(), is_residue);
  if (stray == sequence.end()) return;
  lines.fail(*stray == '>'
                 ? "a '>' inside a sequence; a header must start its own line"
                 : "byte " + std::to_string(static_cast<unsigned char>(*stray)) + " cannot be part of a sequence");
}

// These three name each record by its whole header.

inline dataset fasta_records(io::line_reader lines) {
  dataset records;
  while (const auto raw = lines.next()) {
    const std::string_view line = trimmed(*raw);
    if (line.empty() || line.front() == ';' || line.front() == '#') continue;
    if (line.front() == '>') {
      start_record(lines, line.substr(1), records);
      continue;
    }
    if (records.size() == 0) lines.fail("text before the first '>' header; start it with ';' if it is a comment");
    append_residues(lines, line, records);
  }
  return records;
}

/// Qualities may start with `@` or `+` and be wrapped, so only their number tells where a record ends.
inline dataset fastq_records(io::line_reader lines) {
  dataset records;
  const auto next_in_record = [&] {
    const auto line = lines.next();
    if (!line) lines.fail("the last record is cut short");
    return trimmed(*line);
  };
  while (const auto header = lines.next()) {
    if (trimmed(*header).empty()) continue;
    if (!header->starts_with('@')) lines.fail("a FASTQ record must start with '@'");
    start_record(lines, header->substr(1), records);
    for (auto line = next_in_record(); !line.starts_with('+'); line = next_in_record())
      append_residues(lines, line, records);
    std::size_t qualities = 0;
    while (qualities < records.sequences.back().size()) qualities += next_in_record().size();
    if (qualities != records.sequences.back().size()) lines.fail("the record does not have one quality a base");
  }
  return records;
}

inline dataset genbank_records(io::line_reader lines) {
  dataset records;
  bool is_open = false;
  bool is_in_sequence = false;
  while (const auto line = lines.next()) {
    const std::string_view key = first_word(*line);
    if (key == "LOCUS" || key == "ID") {
      if (is_open) lines.fail("the record above does not end with //");
      start_record(lines, first_word(trimmed(line->substr(key.size(), line->find(';') - key.size()))), records);
      is_open = true;
    } else if (key == "//") {
      if (!is_in_sequence) lines.fail("the record holds no sequence");
      is_open = is_in_sequence = false;
    } else if (is_in_sequence) {
      std::string residues{*line};
      std::erase_if(residues, is_digit);
      append_residues(lines, residues, records);
    } else {
      is_in_sequence = is_open && (key == "ORIGIN" || key == "SQ");
    }
  }
  if (is_open || records.size() == 0) lines.fail(is_open ? "the last record is cut short" : "there is no LOCUS line");
  return records;
}

/// Cuts each header after its first word, or after as many as tell it from the others.
inline void shorten_headers(std::span<std::string> headers) {
  std::vector<std::size_t> order(headers.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::string& header : headers) std::ranges::replace(header, '\t', ' ');
  std::ranges::sort(order, {}, [&](std::size_t record) -> const std::string& { return headers[record]; });
  std::vector<std::size_t> kept(headers.size());
  for (std::size_t rank = 1; rank < order.size(); ++rank) {
    const std::string one = headers[order[rank - 1]] + ' ';
    const std::string other = headers[order[rank]] + ' ';
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    kept[order[rank - 1]] = std::max(kept[order[rank - 1]], shared);
    kept[order[rank]] = shared;
  }
  for (std::size_t record = 0; record < headers.size(); ++record) {
    std::string& header = headers[record];

    header.resize(std::min(header.find(' ', kept[record]), header.size()));
  }
}

}  // namespace detail

namespace io {

/// One item a record, named by the first word of its header, or by more where those are equal. Letters become upper
/// case; blanks, line ends, and comment lines that start with `;` or `#` are dropped.
inline dataset read_fasta(const std::filesystem::path& path) {
  dataset records = detail::fasta_records(line_reader{input_file{path}});
  detail::shorten_headers(records.names);
  return records;
}

}  // namespace io
}  // namespace hyperlz
