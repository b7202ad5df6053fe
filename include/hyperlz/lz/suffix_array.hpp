#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/lz/searcher.hpp>

namespace hyperlz {
namespace detail {

any_index suffix_array_on_host(const executor_ref& exec, const packed_corpus& items);

}  // namespace detail

/// Looks each phrase up in X's suffix array: one search a phrase, for any alphabet and any length.
/// A pair takes O(|Y| log |X|) time at worst, and far less where phrases are long.
struct suffix_array {
  static constexpr bool takes_device_memory = true;

  [[nodiscard]] static index_memory memory(const job_size& job) {
    const std::size_t kept = 16 * job.symbols;
    if (job.on_device) {
      const std::size_t sorted_at_once = std::max(job.longest, std::min<std::size_t>(job.symbols / 8, 1U << 20));
      return {.device = kept + 256 * job.items + 41 * sorted_at_once};
    }
    const std::size_t sorted_at_once = std::min(job.symbols, job.lanes * job.longest);
    return {.host = kept + (job.alphabet <= 256 ? 16 : 28) * sorted_at_once + (std::min(job.lanes, job.items) << 16)};
  }

  template <executor Executor>
  [[nodiscard]] static any_index index(Executor& exec, const packed_corpus& items) {
    if constexpr (device_executor<Executor>) {
      return detail::device_searchers<detail::device_ref_for<Executor>>::suffix_array(exec, items);
    } else {
      return detail::suffix_array_on_host(exec, items);
    }
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/suffix/suffix_array_impl.hpp>
#endif
