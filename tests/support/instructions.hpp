#pragma once

#include <algorithm>
#include <hyperlz/core/cpu_dispatch.hpp>

namespace hyperlz::test {

/// Makes the library take the path of an older processor: 0 is the portable one, 1 AVX2 and 2 AVX-512.
struct instructions_at_most {
  explicit instructions_at_most(unsigned level) {
    detail::instructions_in_use() = std::min(detail::best_instructions(), static_cast<detail::instruction_set>(level));
  }
  instructions_at_most(const instructions_at_most&) = delete;
  instructions_at_most& operator=(const instructions_at_most&) = delete;
  instructions_at_most(instructions_at_most&&) = delete;
  instructions_at_most& operator=(instructions_at_most&&) = delete;
  ~instructions_at_most() { detail::instructions_in_use() = detail::best_instructions(); }
};

}  // namespace hyperlz::test
