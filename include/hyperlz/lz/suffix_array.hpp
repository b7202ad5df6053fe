#pragma once

#include <hyperlz/lz/detail/host_suffix_index.hpp>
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
  template <executor Executor>
  [[nodiscard]] auto index(Executor& exec, const packed_corpus& items) const {
    return detail::suffix_array_index<Executor>{exec, items};
  }
};

}  // namespace hyperlz
