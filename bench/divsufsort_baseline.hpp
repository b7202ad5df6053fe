#pragma once

#include <divsufsort.h>

#include <algorithm>
#include <cstddef>
#include <hyperlz/lz/distances.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz::bench {

/// The usual fast way: libdivsufsort on each concatenation, then a parse by previous and next smaller values.
/// Its buffers are reused from call to call.
class divsufsort_baseline {
 public:
  count_t operator()(std::string_view x, std::string_view y = {}) {
    text_.assign(x).append(y);
    if (text_.empty()) return 0;
    sorted_.resize(text_.size() + 2);
    neighbors_.resize(text_.size());
    divsufsort(reinterpret_cast<const sauchar_t*>(text_.data()), &sorted_[1], static_cast<saidx_t>(text_.size()));

    // The sorted suffixes double as the stack.
    sorted_.front() = sorted_.back() = -1;
    for (std::size_t rank = 1, top = 0; rank < sorted_.size(); ++rank) {
      for (; sorted_[top] > sorted_[rank]; --top)
        neighbors_[static_cast<std::size_t>(sorted_[top])] = {sorted_[top - 1], sorted_[rank]};
      sorted_[++top] = sorted_[rank];
    }
    count_t phrases = 0;
    for (std::size_t start = 0; start < text_.size(); ++phrases) {
      start += 1 + std::max(match(neighbors_[start].first, start), match(neighbors_[start].second, start));
    }
    return phrases;
  }

 private:
  [[nodiscard]] std::size_t match(saidx_t source, std::size_t start) const {
    if (source < 0) return 0;
    const auto phrase = text_.begin() + static_cast<std::ptrdiff_t>(start);
    return static_cast<std::size_t>(std::mismatch(phrase, text_.end(), text_.begin() + source).first - phrase);
  }

  std::string text_;
  std::vector<saidx_t> sorted_;
  std::vector<std::pair<saidx_t, saidx_t>> neighbors_;
};

}  // namespace hyperlz::bench
