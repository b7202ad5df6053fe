#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/lz/distances.hpp>
#include <vector>

// The definition of LZ76, sharing no code with the library.
namespace hyperlz::test {

template <class Sequence>
std::vector<std::size_t> brute_boundaries(const Sequence& text) {
  std::vector<std::size_t> bounds{0};
  for (std::size_t start = 0; start < text.size(); start = bounds.back()) {
    std::size_t longest = 0;
    for (std::size_t source = 0; source < start && start + longest < text.size(); ++source) {
      if (text[source + longest] != text[start + longest]) continue;
      std::size_t length = 0;
      while (start + length < text.size() && text[source + length] == text[start + length]) ++length;
      longest = std::max(longest, length);
    }
    bounds.push_back(std::min(start + longest + 1, text.size()));
  }
  return bounds;
}

template <class Sequence>
count_t brute_complexity(const Sequence& text) {
  return static_cast<count_t>(brute_boundaries(text).size() - 1);
}

template <class Sequence>
Sequence joined(Sequence x, const Sequence& y) {
  x.insert(x.end(), y.begin(), y.end());
  return x;
}

/// `count` of every concatenation.
template <class Sequence, class Count>
matrix<count_t> counts_by(const std::vector<Sequence>& items, const Count& count) {
  matrix<count_t> counts{items.size(), items.size()};
  for (std::size_t x = 0; x < items.size(); ++x) {
    for (std::size_t y = 0; y < items.size(); ++y) counts(x, y) = count(joined(items[x], items[y]));
  }
  return counts;
}

}  // namespace hyperlz::test
