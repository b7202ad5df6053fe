#pragma once

#include <hyperlz/lz/searcher.hpp>

namespace hyperlz {
namespace detail {

any_index scan_on_host(const executor_ref& exec, const packed_corpus& items);

}  // namespace detail

/// The published algorithm: each concatenation is parsed afresh, and each phrase searches the whole history.
/// Quadratic in the length of the items. It is here as a baseline.
struct scan {
  static constexpr bool takes_device_memory = true;

  [[nodiscard]] static index_memory memory(const job_size& job) {
    return {.device = job.on_device ? 256 * job.items : 0};
  }

  template <executor Executor>
  [[nodiscard]] static any_index index(Executor& exec, const packed_corpus& items) {
    if constexpr (device_executor<Executor>) {
      return detail::device_searchers<detail::device_ref_for<Executor>>::scan(exec, items);
    } else {
      return detail::scan_on_host(exec, items);
    }
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/scan/scan_impl.hpp>
#endif
