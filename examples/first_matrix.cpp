// The distances between three texts.

#include <hyperlz/hyperlz.hpp>
#include <iostream>

int main() {
  const hyperlz::corpus texts{"the quick brown fox jumps over the lazy dog",
                              "the quick brown fox naps beside the lazy dog",
                              "0110100110010110100101100110100110010110"};

  hyperlz::thread_pool exec;
  const auto distances = hyperlz::distance_matrix(exec, texts, hyperlz::lzd{});

  for (std::size_t row = 0; row < distances.rows(); ++row) {
    std::cout << "c = " << hyperlz::complexity(texts[row]) << ':';
    for (const float distance : distances.row(row)) std::cout << ' ' << distance;
    std::cout << '\n';
  }
  return distances(0, 1) < distances(0, 2) ? 0 : 1;
}
