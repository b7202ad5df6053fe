// Compiled without optimisation, unlike the test that calls it.

#include <hyperlz/simd/cpu_dispatch.hpp>

std::size_t widest_without_optimisation() {
  return hyperlz::detail::call_widest([]<std::size_t Bytes>() { return Bytes; });
}
