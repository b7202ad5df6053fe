#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hyperlz::io {

enum class item_format : std::uint8_t {
  by_extension,   ///< A file whose extension names no format is one item; `.gz` is expanded
  bytes,          ///< One item, exactly as stored
  lines,          ///< One item a line that is not blank
  labeled_lines,  ///< A label, a tab and a text on each line
  fasta,
  table,  ///< One row an instant, and one column a channel
  rows,   ///< One series a row, as in the UCR archive's .tsv files
  ts,
  arff,
  npy,
  tsplib,
};

enum class missing_rule : std::uint8_t {
  interpolate,  ///< Linearly between a channel's neighboring values; the nearest value at its ends
  drop,         ///< The whole instant goes
  refuse,
};

struct read_options {
  item_format format = item_format::by_extension;

  // A column is a name from the header, a number from 1, or `last`.
  std::string label{};
  bool label_is_optional = false;      ///< A file that lacks the column has no labels
  std::vector<std::string> columns{};  ///< Also ranges such as `2-4`. By default, all numbers but times and indexes.
  std::optional<char> separator{};
  std::optional<bool> has_header{};

  std::size_t window = 0;  ///< Instants an item; 0 leaves recordings whole
  std::size_t step = 0;    ///< From one window to the next; 0 is the window's length
  bool keep_remainder = false;
  missing_rule missing = missing_rule::interpolate;

  bool fasta_by_file = false;  ///< All records of a file are one item
  bool both_strands = false;   ///< Each FASTA item is followed by its reverse complement
};

}  // namespace hyperlz::io
