#include <hyperlz/hyperlz.hpp>
#include <iostream>

#include "second_opinion.hpp"

int main() {
  const hyperlz::corpus texts{"a", "ab"};
  const auto distances = hyperlz::distance_matrix(hyperlz::thread_pool{}, texts);
  const auto fit = hyperlz::hscm{{.clusters = 1}}.fit(hyperlz::serial{}, distances.view());
  std::cout << "d(a, ab) = " << distances(0, 1) << "; objective " << fit.objective << '\n';
  return distances(0, 1) == 0.5F && distances == second_opinion(texts) ? 0 : 1;
}
