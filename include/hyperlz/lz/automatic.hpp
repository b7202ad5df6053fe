#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/automaton.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <hyperlz/lz/suffix_array.hpp>
#include <optional>
#include <span>

namespace hyperlz {
namespace detail {

/// Where the automaton beats the suffix array.
struct automaton_limits {
  std::size_t table_bytes;  ///< Of one item: what the cache or the shared memory holds
  std::size_t total_bytes;  ///< Of all items, where tables are kept
  std::size_t items;        ///< Fewer would not fill a device or repay the tables
};

inline constexpr automaton_limits host_automaton_limits{most_host_table_bytes, ~std::size_t{0}, 48};

/// Series of many channels are too long for an automaton's table, but not for a bit set with one place a period.
inline bool suits_periodic_bit_sets(const packed_corpus& items) {
  const std::size_t longest = longest_length(items);
  // With less than one group's worth of symbols, most steps would be padding.
  if (longest >= lag_steps::max_length || symbols_in(items, {0, items.size()}) < group_size * longest) return false;
  const std::uint32_t period = period_of(items);
  return period != 1 && bit_set_walk<wide_layout>::suits(longest, items.alphabet_size(), period);
}

/// Pairs of two short items go to the automaton, and all others to the suffix array.
template <executor Executor>
class automatic_index {
 public:
  automatic_index(Executor& exec, const packed_corpus& items) : items_{&items} {
    automaton_limits limits = host_automaton_limits;
    if constexpr (device_executor<Executor>) limits = {std::size_t{96} << 10, exec.memory_limit() / 3, limits.items};
    const narrow_layout layout{items.alphabet_size()};
    std::size_t short_items = 0;
    std::size_t total_bytes = 0;
    for (std::size_t item = 0; item < items.size(); ++item) {
      const std::size_t length = items[item].size();
      if (length >= layout.length_limit()) continue;
      const std::size_t bytes = layout.table_entries(length) * sizeof(narrow_layout::entry);
      if (bytes > limits.table_bytes) continue;
      ++short_items;
      total_bytes += bytes;
      longest_short_ = std::max(longest_short_, length);
    }
    if (!device_executor<Executor> && short_items < items.size() && suits_periodic_bit_sets(items)) {
      short_items = items.size();
      longest_short_ = longest_length(items);
    }
    // Beside a suffix array, an automaton has to repay its own tables.
    const bool is_enough = short_items >= limits.items || (!device_executor<Executor> && short_items == items.size());
    if (is_enough && total_bytes <= limits.total_bytes) automata_.emplace(exec, items, longest_short_);
    if (!automata_ || short_items < items.size()) suffixes_.emplace(exec, items);
  }

  [[nodiscard]] std::span<const count_t> complexities() const {
    return suffixes_ ? suffixes_->complexities() : automata_.value().complexities();
  }

  [[nodiscard]] tile joint_part(const tile& whole) const {
    const tile both_short{short_part(whole.rows), short_part(whole.columns)};
    return automata_ ? joint_part_of(*automata_, both_short) : both_short;
  }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    const auto count_part = [&](const auto& index, const tile& part) {
      if (part.pairs() != 0) index.value().count(part, part_of(out, pairs, part), lane);
    };
    const item_range short_rows = short_part(pairs.rows);
    const item_range short_columns = short_part(pairs.columns);
    count_part(suffixes_, {{pairs.rows.begin, short_rows.begin}, pairs.columns});
    count_part(suffixes_, {short_rows, {pairs.columns.begin, short_columns.begin}});
    count_part(automata_, {short_rows, short_columns});
  }

 private:
  /// Only periodic items need the wide layout, so a device does not compile it.
  using short_index =
      host_or_device<Executor, either_automaton_index<Executor>, automaton_index<narrow_layout, Executor>>;

  [[nodiscard]] item_range short_part(item_range range) const {
    if (!automata_) return {range.end, range.end};
    while (range.size() != 0 && (*items_)[range.begin].size() > longest_short_) ++range.begin;
    return range;
  }

  const packed_corpus* items_;
  std::size_t longest_short_ = 0;
  std::optional<short_index> automata_;
  std::optional<suffix_array_index<Executor>> suffixes_;
};

}  // namespace detail

/// The default: picks `automaton` or `suffix_array` for each pair from its lengths and the alphabet.
/// No input makes it quadratic, and it refuses none below `max_sequence_length`.
struct automatic {
  [[nodiscard]] static index_memory memory(const job_size& job) {
    index_memory needs = suffix_array::memory(job);
    if (job.on_device) return needs;
    // No longer item gets a table.
    job_size tabled = job;
    tabled.longest = std::min<std::size_t>(job.longest, 1U << 14);
    const std::size_t table = std::min(detail::most_host_table_bytes, 4 * (job.alphabet + 3) * tabled.longest);
    needs.host += std::min(job.lanes, job.items) * (table + detail::automaton_lane_bytes(tabled));
    return needs;
  }

  template <executor Executor>
  [[nodiscard]] auto index(Executor& exec, const packed_corpus& items) const {
    return detail::automatic_index<Executor>{exec, items};
  }
};

}  // namespace hyperlz
