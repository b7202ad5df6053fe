// With POLICY from 1 to 4 this must not compile, and its one error must name the concept that is not met.

#include <hyperlz/hyperlz.hpp>

struct no_policy {};

int main() {
  const hyperlz::corpus texts{"one", "two"};
#if POLICY == 1
  const auto result = hyperlz::distance_matrix(no_policy{}, texts);
#elif POLICY == 2
  const auto result = hyperlz::distance_matrix(hyperlz::serial{}, texts, no_policy{});
#elif POLICY == 3
  const auto result = hyperlz::distance_matrix(hyperlz::serial{}, texts, hyperlz::lzd{}, no_policy{});
#elif POLICY == 4
  const hyperlz::hscm result{{}, no_policy{}};
#endif
}
