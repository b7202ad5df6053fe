#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/detail/matrix/matrix_backend.hpp>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Segments of items that are indexed together, in the order that searchers see: one segment after another,
/// each from longest to shortest.
class matrix_job {
 public:
  /// The segments lie where the items of `source` do.
  matrix_job(const matrix_backend& backend, const item_list& source,
             const std::vector<std::span<const item_view>>& segments)
      : items_{source.packer.pack(backend.host, longest_first(segments), !backend.takes_device_memory)} {}

  [[nodiscard]] const packed_corpus& items() const { return items_; }
  [[nodiscard]] item_range segment(std::size_t number) const { return {starts_[number], starts_[number + 1]}; }

  /// Where each item was in its segment.
  [[nodiscard]] std::span<const std::size_t> places() const { return places_; }

 private:
  std::vector<item_view> longest_first(const std::vector<std::span<const item_view>>& segments) {
    std::vector<item_view> sorted;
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
