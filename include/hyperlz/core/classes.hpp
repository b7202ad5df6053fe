#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace hyperlz {

/// Labels as numbers. Whole numbers come first and by value, so that class 10 follows class 9, and then the
/// other names in bytewise order.
struct class_index {
  std::vector<std::string> names;
  std::vector<std::uint32_t> of_item;

  class_index() = default;
  explicit class_index(std::span<const std::string> labels) : names{labels.begin(), labels.end()} {
    const auto key = [](const std::string& name) {
      const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
      return std::tuple<bool, std::size_t, const std::string&>{!is_number, is_number ? name.size() : 0, name};
    };
    std::ranges::sort(names, {}, key);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    for (const std::string& label : labels) {
      of_item.push_back(
          static_cast<std::uint32_t>(std::ranges::lower_bound(names, key(label), {}, key) - names.begin()));
    }
  }

  [[nodiscard]] std::size_t size() const { return names.size(); }
  [[nodiscard]] bool has_labels() const { return !names.empty() && names != std::vector<std::string>{""}; }
};

/// For each row, the column of its highest score; of equals, the first.
inline std::vector<std::uint32_t> best_classes(const matrix<double>& scores) {
  std::vector<std::uint32_t> best(scores.rows());
  for (std::size_t item = 0; item < best.size(); ++item) {
    const std::span<const double> row = scores.row(item);
    best[item] = static_cast<std::uint32_t>(std::ranges::max_element(row) - row.begin());
  }
  return best;
}

}  // namespace hyperlz
