#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/lz/detail/automaton/host_automaton_index.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <optional>
#include <span>
#include <string>

namespace hyperlz {
namespace detail {

template <class Layout, class Executor>
class device_automaton_index;

template <class Layout, executor Executor>
using automaton_index =
    host_or_device<Executor, host_automaton_index<Layout>, device_automaton_index<Layout, Executor>>;

/// The narrow layout where the items fit it, and the wide one otherwise.
template <executor Executor>
class either_automaton_index {
 public:
  either_automaton_index(Executor& exec, const packed_corpus& items, std::size_t longest) {
    if (longest < narrow_layout{items.alphabet_size()}.length_limit()) {
      narrow_.emplace(exec, items, longest);
    } else {
      wide_.emplace(exec, items, longest);
    }
  }

  [[nodiscard]] std::span<const count_t> complexities() const {
    return narrow_ ? narrow_->complexities() : wide_.value().complexities();
  }

  [[nodiscard]] tile joint_part(const tile& whole) const {
    return narrow_ ? joint_part_of(*narrow_, whole) : joint_part_of(wide_.value(), whole);
  }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    narrow_ ? narrow_->count(pairs, out, lane) : wide_.value().count(pairs, out, lane);
  }

 private:
  std::optional<automaton_index<narrow_layout, Executor>> narrow_;
  std::optional<automaton_index<wide_layout, Executor>> wide_;
};

}  // namespace detail

/// Walks each Y through X's suffix automaton: one table read a symbol, for many Ys at once.
/// Linear for any input, and the fastest for many short items over a small alphabet.
struct automaton {
  /// `index` throws `limit_error` for an item whose table, of 8 × (length + 1) × (alphabet + 1) bytes, is larger.
  static constexpr std::size_t max_table_bytes = std::size_t{512} << 20;

  [[nodiscard]] static index_memory memory(const job_size& job) {
    const std::size_t entry = job.longest < detail::narrow_layout{job.alphabet}.length_limit() ? 2 : 4;
    // Each group of steps is as long as its longest item.
    const std::size_t groups = std::min(detail::divide_up<std::size_t>(job.items, detail::group_size), 2 * job.runs);
    const std::size_t steps = 2 * entry * (job.symbols + job.items + groups * detail::group_size * (job.longest + 1));
    const auto tables = [&](std::size_t places) { return 2 * entry * places * (job.alphabet + 3); };
    if (job.on_device) return {.device = steps + tables(job.symbols + job.items) + 256 * job.items};
    return {.host =
                steps + std::min(job.lanes, job.items) * (tables(job.longest + 1) + detail::automaton_lane_bytes(job))};
  }

  template <executor Executor>
  [[nodiscard]] auto index(Executor& exec, const packed_corpus& items) const {
    const std::size_t longest = detail::longest_length(items);
    if (longest + 1 > max_table_bytes / 8 / (items.alphabet_size() + 1)) {
      throw limit_error{"the automaton of " + std::to_string(longest) + " symbols over an alphabet of " +
                        std::to_string(items.alphabet_size()) + " would pass the limit of " +
                        std::to_string(max_table_bytes >> 20) + " MiB; the automatic searcher has no such limit"};
    }
    return detail::either_automaton_index<Executor>{exec, items, longest};
  }
};

}  // namespace hyperlz
