// A distance of your own is a function of four counts. It works with every executor, GPUs included.

#include <algorithm>
#include <hyperlz/hyperlz.hpp>
#include <iostream>

/// The share of Y's phrases that are still new once X has been seen.
struct novelty {
  static constexpr bool needs_yx = false;  // halves the work of a rectangular matrix

  double operator()(const hyperlz::pair_complexity& c) const { return (c.xy - c.x) / std::max(c.y, 1.0); }
};

int main() {
  const hyperlz::corpus known{"to be, or not to be, that is the question"};
  const hyperlz::corpus arrivals{"that is the question, to be or not", "four score and seven years ago"};

  const auto scores = hyperlz::distance_matrix<double>(hyperlz::serial{}, known, arrivals, novelty{});

  std::cout << "novelty: " << scores(0, 0) << " and " << scores(0, 1) << '\n';
  return scores(0, 0) < scores(0, 1) ? 0 : 1;
}
