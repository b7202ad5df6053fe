#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/core/series.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

/// The rows [begin, end) of a longer recording.
struct window_place {
  std::uint64_t recording = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// What a symbol of a sequence is.
enum class sequence_kind : std::uint8_t {
  bytes,
  characters,   ///< The sequences are UTF-8, and count by code points
  nucleotides,  ///< Each sequence is followed by its reverse complement
};

/// Where items stood in their table, so that another table can be read as that one was.
struct table_place {
  std::uint64_t width = 0;             ///< The table's columns; 0 if there was no table
  std::vector<std::uint64_t> columns;  ///< Of the channels, from 0
  bool is_by_row = false;              ///< Each row was a series
};

/// Named items, which are either all sequences or all series.
struct dataset {
  std::vector<std::string> sequences;
  std::vector<shared_series> signals;
  std::vector<std::string> names;
  std::vector<std::string> labels;       ///< An item's class, or empty if it has none
  std::vector<window_place> windows;     ///< One an item if they were cut from recordings
  std::vector<std::string> channels;     ///< Their names, if the files gave any
  std::vector<std::string> notes;        ///< What a reader used, left out or filled in
  std::vector<std::string> groups{};     ///< One an item, or none. A fold holds out whole groups, such as subjects.
  std::vector<std::uint32_t> origins{};  ///< One an item, or none: the file or subject that a reader found it in
  table_place table{};
  sequence_kind kind = sequence_kind::bytes;
  bool has_records = false;  ///< The sequences are residues from FASTA or the like
  bool has_targets = false;  ///< The labels are numbers to regress on, and no classes
  std::filesystem::perms permissions = std::filesystem::perms::all;  ///< Those that all the files gave

  [[nodiscard]] std::size_t size() const { return names.size(); }
  [[nodiscard]] bool has_series() const { return !signals.empty(); }

  void add(std::string sequence, std::string name, std::string label = {}) {
    sequences.push_back(std::move(sequence));
    names.push_back(std::move(name));
    labels.push_back(std::move(label));
  }

  void add(shared_series signal, std::string name, std::string label = {}) {
    signals.push_back(std::move(signal));
    names.push_back(std::move(name));
    labels.push_back(std::move(label));
  }

  /// The header's name for a channel, or else the number of its column from 1.
  [[nodiscard]] std::string channel_name(std::size_t channel) const {
    if (!channels.empty()) return channels[channel];
    return std::to_string((table.columns.empty() ? channel : table.columns[channel]) + 1);
  }

  /// No items, but all that holds for every item.
  [[nodiscard]] dataset without_items() const {
    return {{}, {}, {}, {}, {}, channels, {}, {}, {}, table, kind, has_records, has_targets, permissions};
  }

  [[nodiscard]] dataset subset(std::span<const std::size_t> items) const {
    dataset part = without_items();
    for (const std::size_t item : items) {
      has_series() ? part.add(signals[item], names[item], labels[item])
                   : part.add(sequences[item], names[item], labels[item]);
      if (!windows.empty()) part.windows.push_back(windows[item]);
      if (!groups.empty()) part.groups.push_back(groups[item]);
      if (!origins.empty()) part.origins.push_back(origins[item]);
    }
    return part;
  }
};

}  // namespace hyperlz
