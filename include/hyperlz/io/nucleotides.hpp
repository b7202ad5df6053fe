#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <span>
#include <string>
#include <string_view>

// DNA and RNA in upper case, with IUPAC's codes.
namespace hyperlz {
namespace detail {

/// Gaps, and the marks of a base that is not known.
inline bool is_no_base(char symbol) {
  return symbol == 'N' || symbol == 'X' || symbol == '?' || symbol == '-' || symbol == '.' || symbol == '~' ||
         symbol == '*';
}

}  // namespace detail

namespace io {

/// Whether four in five of the known letters are bases. In proteins, about one in four is.
inline bool are_nucleotides(std::span<const std::string> sequences) {
  constexpr std::size_t sample = 4096;
  std::size_t known = 0;
  std::size_t bases = 0;
  for (const std::string& sequence : sequences) {
    for (std::size_t at = 0, stride = 1 + sequence.size() / sample; at < sequence.size(); at += stride) {
      known += detail::is_no_base(sequence[at]) ? 0U : 1U;
      bases += std::string_view{"ACGTU"}.find(sequence[at]) != std::string_view::npos ? 1U : 0U;
    }
  }
  return bases != 0 && 5 * bases >= 4 * known;
}

/// Writes U as T, and drops gaps and unknown bases. Returns how many were dropped.
inline std::size_t normalize_nucleotides(std::string& sequence) {
  std::ranges::replace(sequence, 'U', 'T');
  return std::erase_if(sequence, detail::is_no_base);
}

/// An assembly may be of either strand, and this makes the two alike.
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
    if (base == 0) {
      throw input_error{
          name + ": '" + sequence[at] +
          "' is no nucleotide, so there is no other strand; --as-written compares the letters as they stand"};
    }
    sequence[2 * length - 1 - at] = base;
  }
}

/// Makes a sequence what a reader would give, unless a reader gave it: then its halves are each other's strands.
inline void take_both_strands(std::string& sequence, const std::string& name, bool as_written = false) {
  for (char& letter : sequence)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  if (!as_written) normalize_nucleotides(sequence);
  std::string doubled_half = sequence.substr(0, sequence.size() / 2);
  append_reverse_complement(doubled_half, name);
  if (doubled_half != sequence) append_reverse_complement(sequence, name);
}

}  // namespace io
}  // namespace hyperlz
