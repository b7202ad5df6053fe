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

inline class_index index_both(std::span<const std::string> truth, std::span<const std::string> predicted) {
  require_pairs(truth.size(), predicted.size());
  std::vector<std::string> both{truth.begin(), truth.end()};
  both.insert(both.end(), predicted.begin(), predicted.end());
  return class_index{both};
}

}  // namespace detail

inline double accuracy(std::span<const std::string> truth, std::span<const std::string> predicted) {
  detail::require_pairs(truth.size(), predicted.size());
  double right = 0;
  for (std::size_t item = 0; item < truth.size(); ++item) right += truth[item] == predicted[item] ? 1 : 0;
  return right / static_cast<double>(truth.size());
}

/// How well one class was predicted.
struct class_score {
  std::string name;
  std::size_t items = 0;
  std::size_t predicted = 0;
  std::size_t right = 0;

  /// Each is 0 where it would be 0 of 0.
  [[nodiscard]] double precision() const { return share_of(predicted); }
  [[nodiscard]] double recall() const { return share_of(items); }

 private:
  [[nodiscard]] double share_of(std::size_t all) const {
    return all != 0 ? static_cast<double>(right) / static_cast<double>(all) : 0;
  }
};

/// For each class that is true or predicted, in the order of `class_index`.
inline std::vector<class_score> class_scores(std::span<const std::string> truth,
                                             std::span<const std::string> predicted) {
  const class_index index = detail::index_both(truth, predicted);
  std::vector<class_score> scores;
  for (const std::string& name : index.names) scores.push_back({name});
  for (std::size_t item = 0; item < truth.size(); ++item) {
    ++scores[index.of_item[item]].items;
    ++scores[index.of_item[truth.size() + item]].predicted;
    scores[index.of_item[item]].right += truth[item] == predicted[item] ? 1U : 0U;
  }
  return scores;
}

/// The mean recall of the true classes.
inline double balanced_accuracy(std::span<const std::string> truth, std::span<const std::string> predicted) {
  double total = 0;
  double classes = 0;
  for (const class_score& each : class_scores(truth, predicted)) {
    total += each.recall();
    classes += each.items != 0 ? 1 : 0;
  }
  return total / classes;
}

struct confusion {
  static constexpr std::size_t max_classes = 4096;

  std::vector<std::string> classes;
  matrix<std::uint64_t> counts;  ///< One row a true class, and one column a predicted one

  confusion(std::span<const std::string> truth, std::span<const std::string> predicted) {
    class_index index = detail::index_both(truth, predicted);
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
