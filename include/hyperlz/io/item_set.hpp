#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::io {

/// Named sequences of bytes. The three vectors have the same length.
struct item_set {
  std::vector<std::string> sequences;
  std::vector<std::string> names;
  std::vector<std::string> labels;  ///< An item's class, or empty if it has none

  [[nodiscard]] std::size_t size() const { return sequences.size(); }

  void add(std::string sequence, std::string name, std::string label = {}) {
    sequences.push_back(std::move(sequence));
    names.push_back(std::move(name));
    labels.push_back(std::move(label));
  }
};

}  // namespace hyperlz::io
