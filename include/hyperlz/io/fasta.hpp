#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <string>
#include <string_view>

namespace hyperlz {
namespace detail {

inline void append_residues(const io::line_reader& lines, std::string_view line, std::string& sequence) {
  const auto is_residue = [](char symbol) { return symbol > ' ' && symbol <= '~' && symbol != '>'; };
  const std::size_t begin = sequence.size();
  sequence += line;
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
  lines.fail(*stray == '>' ? "a '>' inside a sequence; a header must start its own line"
                           : "byte " + std::to_string(static_cast<unsigned char>(*stray)) +
                                 " cannot be part of a FASTA sequence");
}

}  // namespace detail

namespace io {

/// One item a record, named by the first word of its header. Letters become upper case; blanks, line ends,
/// and comment lines that start with `;` or `#` are dropped.
inline dataset read_fasta(const std::filesystem::path& path) {
  line_reader lines{path};
  dataset records;
  while (const auto raw = lines.next()) {
    const std::string_view line = detail::trimmed(*raw);
    if (line.empty() || line.front() == ';' || line.front() == '#') continue;
    if (line.front() == '>') {
      const std::string_view header = detail::trimmed(line.substr(1));
      records.add(std::string{},
                  header.empty() ? lines.where() : std::string{header.substr(0, header.find_first_of(detail::blanks))});
      continue;
    }
    if (records.size() == 0) lines.fail("text before the first '>' header; start it with ';' if it is a comment");
    detail::append_residues(lines, line, records.sequences.back());
    if (records.sequences.back().size() > max_sequence_length) {
      detail::refuse_long_item(lines.where() + ": record " + records.names.back());
    }
  }
  return records;
}

/// For DNA or RNA in upper case, with IUPAC's codes. An assembly may be of either strand, and this makes the
/// two alike.
inline void append_reverse_complement(std::string& sequence, const std::string& name) {
  constexpr std::string_view bases = "ACGTURYKMBVDHSWNX-.";
  const bool is_rna = sequence.find('U') != std::string::npos && sequence.find('T') == std::string::npos;
  const std::string_view complements = is_rna ? "UGCAAYRMKVBHDSWNX-." : "TGCAAYRMKVBHDSWNX-.";
  std::array<char, 256> complement_of{};
  for (std::size_t at = 0; at < bases.size(); ++at)
    complement_of[static_cast<unsigned char>(bases[at])] = complements[at];
  const std::size_t length = sequence.size();
  sequence.resize(2 * length);
  for (std::size_t at = 0; at < length; ++at) {
    const char base = complement_of[static_cast<unsigned char>(sequence[at])];
    if (base == 0) throw input_error{name + ": '" + sequence[at] + "' is no nucleotide, so there is no other strand"};
    sequence[2 * length - 1 - at] = base;
  }
}

}  // namespace io
}  // namespace hyperlz
