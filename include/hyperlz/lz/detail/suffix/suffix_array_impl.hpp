#pragma once

#include <hyperlz/lz/detail/suffix/host_suffix_index.hpp>
#include <hyperlz/lz/suffix_array.hpp>

namespace hyperlz::detail {

HYPERLZ_IMPL any_index suffix_array_on_host(const executor_ref& exec, const packed_corpus& items) {
  return any_index::from([&] { return host_suffix_index{exec, items}; });
}

}  // namespace hyperlz::detail
