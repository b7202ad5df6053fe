#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/lz/detail/suffix/host_suffix_index.hpp>
#include <hyperlz/lz/searcher.hpp>

namespace hyperlz {
namespace detail {

template <class Executor>
class device_suffix_index;

template <executor Executor>
using suffix_array_index = host_or_device<Executor, host_suffix_index, device_suffix_index<Executor>>;

}  // namespace detail

/// Looks each phrase up in X's suffix array: one search a phrase, for any alphabet and any length.
/// A pair takes O(|Y| log |X|) time at worst, and far less where phrases are long.
struct suffix_array {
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
  [[nodiscard]] auto index(Executor& exec, const packed_corpus& items) const {
    return detail::suffix_array_index<Executor>{exec, items};
  }
};

}  // namespace hyperlz
