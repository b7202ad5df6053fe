#pragma once

#include <hyperlz/simd/cpu_dispatch.hpp>

namespace hyperlz::test {

/// Makes this thread take the path of an older processor: 0 is the portable one, 1 AVX2 and 2 AVX-512.
struct instructions_at_most : detail::instruction_scope {
  explicit instructions_at_most(unsigned level) : instruction_scope{static_cast<detail::instruction_set>(level)} {}
};

}  // namespace hyperlz::test
