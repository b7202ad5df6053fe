#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/core/matrix.hpp>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

namespace detail {

inline void require_pairs(std::size_t first, std::size_t second) {
  if (first == second && first != 0) return;
  throw input_error{"a score needs two lists of labels of one length, and not empty, but they have " +
                    std::to_string(first) + " and " + std::to_string(second)};
}

}  // namespace detail

inline double accuracy(std::span<const std::string> truth, std::span<const std::string> predicted) {
  detail::require_pairs(truth.size(), predicted.size());
  double right = 0;
  for (std::size_t item = 0; item < truth.size(); ++item) right += truth[item] == predicted[item] ? 1 : 0;
  return right / static_cast<double>(truth.size());
}

struct confusion {
  static constexpr std::size_t max_classes = 4096;

  std::vector<std::string> classes;
  matrix<std::uint64_t> counts;  ///< One row a true class, and one column a predicted one

  confusion(std::span<const std::string> truth, std::span<const std::string> predicted) {
    detail::require_pairs(truth.size(), predicted.size());
    std::vector<std::string> both{truth.begin(), truth.end()};
    both.insert(both.end(), predicted.begin(), predicted.end());
    class_index index{both};
    if (index.size() > max_classes)
      throw limit_error{"a confusion matrix takes up to " + std::to_string(max_classes) + " classes"};
    counts = {index.size(), index.size()};
    for (std::size_t item = 0; item < truth.size(); ++item)
      ++counts(index.of_item[item], index.of_item[truth.size() + item]);
    classes = std::move(index.names);
  }
};

/// Hubert and Arabie's agreement of two partitions: 1 if they are the same, and about 0 by chance.
inline double adjusted_rand_index(std::span<const std::uint32_t> first, std::span<const std::uint32_t> second) {
  detail::require_pairs(first.size(), second.size());
  std::map<std::uint32_t, double> in_first;
  std::map<std::uint32_t, double> in_second;
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> in_both;
  double pairs = 0;
  double first_pairs = 0;
  double second_pairs = 0;
  double shared_pairs = 0;
  for (std::size_t item = 0; item < first.size(); ++item) {
    pairs += static_cast<double>(item);
    first_pairs += in_first[first[item]]++;
    second_pairs += in_second[second[item]]++;
    shared_pairs += in_both[{first[item], second[item]}]++;
  }
  if (first_pairs == shared_pairs && second_pairs == shared_pairs) return 1;
  const double by_chance = first_pairs * second_pairs / pairs;
  return (shared_pairs - by_chance) / ((first_pairs + second_pairs) / 2 - by_chance);
}

}  // namespace hyperlz
