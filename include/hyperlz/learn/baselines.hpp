#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/learn/neighbor_vote.hpp>
#include <hyperlz/learn/symbolizer.hpp>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace hyperlz {

/// The most common label; of equals, the first in the order of `class_index`.
inline std::string majority_class(std::span<const std::string> labels) {
  if (labels.empty()) throw input_error{"there are no labels"};
  const class_index classes{labels};
  std::vector<std::size_t> sizes(classes.size());
  for (const std::uint32_t group : classes.of_item) ++sizes[group];
  return classes.names[static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin())];
}

/// The LZD paper's baseline: a vote of the nearest by Euclidean distance between TF-IDF vectors, whose entries
/// are log(1 + count) × log(items / items with the word), scaled to length 1. Words are what blanks separate;
/// a series has the words of `symbol_scheme::paper`. All is learned from the training items alone.
class tfidf_baseline {
 public:
  explicit tfidf_baseline(const dataset& training) : classes_{training.labels} {
    if (training.has_series()) letters_ = symbolizer::fit(training.signals, {.scheme = symbol_scheme::paper});
    std::vector<word_counts> items;
    for (std::size_t item = 0; item < training.size(); ++item) {
      for (const auto& [word, count] : items.emplace_back(count_words(training, item))) ++vocabulary_[word].items;
    }
    for (std::size_t item = 0; item < items.size(); ++item) {
      for (const auto& [word, weight] : unit_vector(items[item])) vocabulary_[word].postings.emplace_back(item, weight);
    }
  }

  [[nodiscard]] std::vector<std::string> predict(const dataset& items, std::size_t neighbors = 1,
                                                 vote_weight weight = vote_weight::equal) const {
    std::vector<std::string> labels;
    for (std::size_t item = 0; item < items.size(); ++item) {
      std::vector<float> distances(classes_.of_item.size(), 1);
      for (const auto& [word, own] : unit_vector(count_words(items, item))) {
        for (const auto& [other, theirs] : vocabulary_.at(word).postings)
          distances[other] -= static_cast<float>(own * theirs);
      }
      for (float& distance : distances) distance = std::sqrt(std::max(distance, 0.0F));
      labels.push_back(classes_.names[vote(distances, classes_.of_item, neighbors, weight)]);
    }
    return labels;
  }

 private:
  using word_counts = std::map<std::string, double>;

  struct word_entry {
    double items = 0;
    std::vector<std::pair<std::size_t, double>> postings;
  };

  [[nodiscard]] word_counts count_words(const dataset& items, std::size_t item) const {
    const std::u16string letters = items.has_series() ? letters_(items.signals[item]) : u"";
    std::istringstream text{items.has_series() ? std::string{letters.begin(), letters.end()} : items.sequences[item]};
    word_counts counts;
    for (std::string word; text >> word;) ++counts[word];
    return counts;
  }

  [[nodiscard]] word_counts unit_vector(const word_counts& counts) const {
    word_counts weights;
    double squares = 0;
    for (const auto& [word, count] : counts) {
      const auto known = vocabulary_.find(word);
      if (known == vocabulary_.end()) continue;
      const double weight = weights[word] =
          std::log1p(count) * std::log(static_cast<double>(classes_.of_item.size()) / known->second.items);
      squares += weight * weight;
    }
    for (auto& [word, weight] : weights) weight = squares > 0 ? weight / std::sqrt(squares) : 0;
    return weights;
  }

  class_index classes_;
  symbolizer letters_;
  std::unordered_map<std::string, word_entry> vocabulary_;
};

}  // namespace hyperlz
