#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

/// Samples of a signal: one row an instant, and one column a channel.
using series = matrix<double>;

/// The rows [begin, end) of a longer recording.
struct window_place {
  std::uint64_t recording = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Named items, which are either all sequences of bytes or all series.
struct dataset {
  std::vector<std::string> sequences;
  std::vector<series> signals;
  std::vector<std::string> names;
  std::vector<std::string> labels;    ///< An item's class, or empty if it has none
  std::vector<window_place> windows;  ///< One an item if they were cut from recordings
  std::vector<std::string> channels;  ///< Their names, if the files gave any
  std::vector<std::string> notes;     ///< What a reader left out or filled in

  [[nodiscard]] std::size_t size() const { return names.size(); }
  [[nodiscard]] bool has_series() const { return !signals.empty(); }

  void add(std::string sequence, std::string name, std::string label = {}) {
    sequences.push_back(std::move(sequence));
    names.push_back(std::move(name));
    labels.push_back(std::move(label));
  }

  void add(series signal, std::string name, std::string label = {}) {
    signals.push_back(std::move(signal));
    names.push_back(std::move(name));
    labels.push_back(std::move(label));
  }

  [[nodiscard]] dataset subset(std::span<const std::size_t> items) const {
    dataset part;
    part.channels = channels;
    for (const std::size_t item : items) {
      has_series() ? part.add(signals[item], names[item], labels[item])
                   : part.add(sequences[item], names[item], labels[item]);
      if (!windows.empty()) part.windows.push_back(windows[item]);
    }
    return part;
  }
};

}  // namespace hyperlz
