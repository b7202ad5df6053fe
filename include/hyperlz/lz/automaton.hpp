#pragma once

#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <string>

namespace hyperlz {
namespace detail {

std::size_t automaton_lane_bytes(const job_size& job);
any_index automaton_on_host(const executor_ref& exec, const packed_corpus& items, std::size_t longest);

/// Items of more than `longest` symbols are left out.
template <executor Executor>
any_index index_by_automata(Executor& exec, const packed_corpus& items, std::size_t longest) {
  if constexpr (device_executor<Executor>) {
    return device_searchers<device_ref_for<Executor>>::automaton(exec, items, longest);
  } else {
    return automaton_on_host(exec, items, longest);
  }
}

}  // namespace detail

/// Walks each Y through X's suffix automaton: one table read a symbol, for many Ys at once.
/// Linear for any input, and the fastest for many short items over a small alphabet.
struct automaton {
  static constexpr bool takes_device_memory = true;

  /// `index` throws `limit_error` for an item whose table, of 8 × (length + 1) × (alphabet + 1) bytes, is larger.
  static constexpr std::size_t max_table_bytes = std::size_t{512} << 20;

  [[nodiscard]] static index_memory memory(const job_size& job);

  template <executor Executor>
  [[nodiscard]] static any_index index(Executor& exec, const packed_corpus& items) {
    const std::size_t longest = detail::longest_length(items);
    if (longest + 1 > max_table_bytes / 8 / (items.alphabet_size() + 1)) {
      throw limit_error{"the automaton of " + std::to_string(longest) + " symbols over an alphabet of " +
                        std::to_string(items.alphabet_size()) + " would pass the limit of " +
                        std::to_string(max_table_bytes >> 20) + " MiB; the automatic searcher has no such limit"};
    }
    return detail::index_by_automata(exec, items, longest);
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/automaton/automaton_impl.hpp>
#endif
