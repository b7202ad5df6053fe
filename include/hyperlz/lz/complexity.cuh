#pragma once

#include <hyperlz/exec/device_matrix.cuh>
#include <hyperlz/lz/complexity.hpp>
#include <hyperlz/lz/searchers.cuh>
#include <hyperlz/lz/sequences.cuh>

namespace hyperlz {

/// c(S) for each item, as one column in device memory. It waits for the caller's stream, and returns when done.
template <device_executor Executor, gpu::sequence_range Items, searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::device_matrix<count_t> complexity(Executor&& exec, const Items& items, const Searcher& search = {},
                                                     const run_options& options = {}) {
  const gpu::device_ref& devices = exec;
  return {devices, detail::complexities_by_index({exec, search}, detail::list_on(devices, items), options)};
}

}  // namespace hyperlz
