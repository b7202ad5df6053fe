#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/lz/automaton.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <hyperlz/lz/suffix_array.hpp>
#include <optional>

namespace hyperlz {
namespace detail {

struct index_makers {
  std::optional<std::size_t> device_memory;  ///< None on the host
  std::function<any_index(std::size_t longest)> automata;
  std::function<any_index()> suffixes;
};

any_index choose_indexes(const packed_corpus& items, const index_makers& make);

}  // namespace detail

/// The default: picks `automaton` or `suffix_array` for each pair from its lengths and the alphabet.
/// No input makes it quadratic, and it refuses none below `max_sequence_length`.
struct automatic {
  static constexpr bool takes_device_memory = true;

  [[nodiscard]] static index_memory memory(const job_size& job);

  /// Rough times on one core, for choosing where a job should run: to index an item, and to count a pair whose Y it
  /// is. The length of a series counts the symbols of all its channels.
  [[nodiscard]] static double seconds_to_index(std::size_t length);
  [[nodiscard]] static double seconds_to_count(std::size_t length, std::size_t channels = 1);

  template <executor Executor>
  [[nodiscard]] static any_index index(Executor& exec, const packed_corpus& items) {
    return detail::choose_indexes(items,
                                  {detail::device_memory_of(exec),
                                   [&](std::size_t longest) { return detail::index_by_automata(exec, items, longest); },
                                   [&] { return suffix_array::index(exec, items); }});
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/automatic_impl.hpp>
#endif
