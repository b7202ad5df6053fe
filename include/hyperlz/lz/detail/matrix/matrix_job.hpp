#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Segments of items that are indexed together, in the order that searchers see: one segment after another,
/// each from longest to shortest.
class matrix_job {
 public:
  template <executor Executor, symbol Symbol>
  matrix_job(Executor& exec, const std::vector<std::span<const std::span<const Symbol>>>& segments)
      : items_{exec, longest_first(segments)} {}

  [[nodiscard]] const packed_corpus& items() const { return items_; }
  [[nodiscard]] item_range segment(std::size_t number) const { return {starts_[number], starts_[number + 1]}; }

  /// Where each item was in its segment.
  [[nodiscard]] std::span<const std::size_t> places() const { return places_; }

 private:
  template <symbol Symbol>
  std::vector<std::span<const Symbol>> longest_first(
      const std::vector<std::span<const std::span<const Symbol>>>& segments) {
    std::vector<std::span<const Symbol>> sorted;
    for (const auto& part : segments) {
      std::vector<std::size_t> order(part.size());
      std::iota(order.begin(), order.end(), 0);
      std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return std::pair{part[b].size(), a} < std::pair{part[a].size(), b};
      });
      for (const std::size_t item : order) sorted.push_back(part[item]);
      places_.insert(places_.end(), order.begin(), order.end());
      starts_.push_back(sorted.size());
    }
    return sorted;
  }

  std::vector<std::size_t> starts_{0};  // these two are filled while items_ is made
  std::vector<std::size_t> places_;
  packed_corpus items_;
};

}  // namespace hyperlz::detail
