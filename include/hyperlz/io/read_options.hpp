#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz::io {

enum class item_format : std::uint8_t {
  by_extension,   ///< A file whose name and first bytes give no format is one item, expanded if it is compressed
  bytes,          ///< One item, exactly as stored
  lines,          ///< One item a line that is not blank
  labeled_lines,  ///< A label, a tab and a text on each line
  fasta,
  table,  ///< One row an instant and one column a channel, or one row a text
  rows,   ///< One series a row, as in the UCR archive's .tsv files
  ts,
  arff,
  npy,
  tsplib,
  fastq,
  genbank,  ///< Or EMBL
  jsonl,    ///< A JSON object on each line, with a text in one field
};

enum class missing_rule : std::uint8_t {
  interpolate,  ///< Linearly between a channel's neighboring values; the nearest value at its ends
  drop,         ///< The whole instant or point goes
  refuse,
};

/// The axes of an array of series. An axis of items, if there is one, comes first.
enum class axis_order : std::uint8_t {
  channels_first,  ///< Channels by instants, as in aeon and MNE
  channels_last,   ///< Instants by channels, as in tslearn and Keras
  no_channels,     ///< Items by instants
};

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 3> missing_spellings{"interpolate", "drop", "error"};
inline constexpr std::array<std::string_view, 3> axes_spellings{"channels-first", "channels-last", "no-channels"};

/// An option that applies to none of the files is an error.
struct read_options {
  item_format format = item_format::by_extension;

  // A column is a name from the header, a number from 1, or `last`.
  std::string label{};
  bool label_is_optional = false;      ///< A file that lacks the column has no labels
  std::vector<std::string> columns{};  ///< Also ranges such as `2-4`. By default, all measurements.
  std::optional<char> separator{};
  std::optional<bool> has_header{};

  std::size_t window = 0;  ///< Instants an item; 0 leaves recordings whole
  std::size_t step = 0;    ///< From one window to the next; 0 is the window's length
  bool keep_remainder = false;
  missing_rule missing = missing_rule::interpolate;

  bool fasta_by_file = false;  ///< All records of a file are one item
  bool both_strands = false;   ///< The records are nucleotides, whatever they look like
  bool as_written = false;     ///< Nucleotides keep U, N and gaps, and have one strand unless `both_strands` is set

  bool characters = false;  ///< Text counts by Unicode characters
  bool join_runs = false;  ///< All rows of a class in a file are one recording to cut windows from, as in the LZD paper
  std::optional<axis_order> axes{};
  std::string group{};  ///< The column of subjects, or of other groups that folds keep whole

  // One name a line, for each item or for each recording that windows are cut from.
  std::filesystem::path label_file{};
  std::filesystem::path group_file{};

  std::size_t memory = 0;  ///< What a compressed file may expand to; by default, half of what is available
  std::string field{};     ///< Of a JSON object, that holds its text; by default `text`. `label` names another.
};

/// For files to be compared with the `earlier` items, which were read with `options`. New files need no labels.
inline read_options for_new_files(read_options options, const dataset& earlier) {
  options.label_is_optional = true;
  options.label_file = options.group_file = "";
  // Names find the channels wherever they stand.
  if (!earlier.channels.empty()) options.columns.clear();
  return options;
}

}  // namespace hyperlz::io
