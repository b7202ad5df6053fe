#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/detail/automaton/bit_set_walk.hpp>
#include <hyperlz/lz/detail/automaton/joint_automaton.hpp>
#include <hyperlz/lz/detail/automaton/lag_steps.hpp>
#include <hyperlz/lz/detail/text/period.hpp>
#include <optional>
#include <span>

namespace hyperlz {
namespace detail {

/// Series of many channels are too long for an automaton's table, but not for a bit set with one place a period.
inline bool suits_periodic_bit_sets(const packed_corpus& items) {
  const std::size_t longest = longest_length(items);
  // With less than one group's worth of symbols, most steps would be padding.
  if (longest >= lag_steps::max_length || symbols_in(items, {0, items.size()}) < group_size * longest) return false;
  const std::uint32_t period = period_of(items);
  return period != 1 && bit_set_walk<wide_layout>::suits(longest, items.alphabet_size(), period);
}

/// Pairs of two short items go to the automaton, and all others to the suffix array.
class automatic_index {
  using tuning = automaton_tuning;

 public:
  automatic_index(const packed_corpus& items, const index_makers& make) : items_{&items} {
    const bool on_host = !make.device_memory;
    const narrow_layout layout{items.alphabet_size()};
    std::size_t short_items = 0;
    std::size_t total_bytes = 0;
    for (std::size_t item = 0; item < items.size(); ++item) {
      const std::size_t length = items[item].size();
      if (length >= layout.length_limit()) continue;
      const std::size_t bytes = layout.table_entries(length) * sizeof(narrow_layout::entry);
      if (bytes > (on_host ? tuning::most_host_table_bytes : tuning::most_device_table_bytes)) continue;
      ++short_items;
      total_bytes += bytes;
      longest_short_ = std::max(longest_short_, length);
    }
    if (on_host && short_items < items.size() && suits_periodic_bit_sets(items)) {
      short_items = items.size();
      longest_short_ = longest_length(items);
    }
    const bool is_enough = short_items >= tuning::least_items || (on_host && short_items == items.size());
    // Only a device keeps all tables.
    if (is_enough && (on_host || total_bytes <= *make.device_memory / 3)) automata_ = make.automata(longest_short_);
    if (!automata_ || short_items < items.size()) suffixes_ = make.suffixes();
  }

  [[nodiscard]] std::span<const count_t> complexities() const {
    return suffixes_ ? suffixes_->complexities() : automata_.value().complexities();
  }

  [[nodiscard]] std::optional<shaped_corner> preferred_tiles(const tile& whole) const {
    return automata_ ? automata_->preferred_tiles({short_part(whole.rows), short_part(whole.columns)}) : std::nullopt;
  }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    const auto count_part = [&](const std::optional<any_index>& index, const tile& part) {
      if (part.pairs() != 0) index.value().count(part, part_of(out, pairs, part), lane);
    };
    const item_range short_rows = short_part(pairs.rows);
    const item_range short_columns = short_part(pairs.columns);
    count_part(suffixes_, {{pairs.rows.begin, short_rows.begin}, pairs.columns});
    count_part(suffixes_, {short_rows, {pairs.columns.begin, short_columns.begin}});
    count_part(automata_, {short_rows, short_columns});
  }

 private:
  [[nodiscard]] item_range short_part(item_range range) const {
    if (!automata_) return {range.end, range.end};
    while (range.size() != 0 && (*items_)[range.begin].size() > longest_short_) ++range.begin;
    return range;
  }

  const packed_corpus* items_;
  std::size_t longest_short_ = 0;
  std::optional<any_index> automata_;
  std::optional<any_index> suffixes_;
};

HYPERLZ_IMPL any_index choose_indexes(const packed_corpus& items, const index_makers& make) {
  return any_index::from([&] { return automatic_index{items, make}; });
}

}  // namespace detail

HYPERLZ_IMPL index_memory automatic::memory(const job_size& job) {
  index_memory needs = suffix_array::memory(job);
  if (job.on_device) return needs;
  // No longer item gets a table.
  job_size tabled = job;
  tabled.longest = std::min<std::size_t>(job.longest, 1U << 14);
  const std::size_t table =
      std::min(detail::automaton_tuning::most_host_table_bytes, 4 * (job.alphabet + 3) * tabled.longest);
  needs.host += std::min(job.lanes, job.items) * (table + detail::automaton_lane_bytes(tabled));
  return needs;
}

HYPERLZ_IMPL double automatic::seconds_to_index(std::size_t length) { return 35e-9 * static_cast<double>(length); }

HYPERLZ_IMPL double automatic::seconds_to_count(std::size_t length, std::size_t channels) {
  const auto symbols = static_cast<double>(length);
  const auto period = static_cast<double>(channels);
  const auto nanoseconds = [&] {
    constexpr std::size_t usual_bins = 10;
    if (length < 512) return 0.25;
    if (channels > 1 && detail::bit_set_walk<detail::wide_layout>::suits(length, usual_bins * channels, channels))
      return 0.3 + symbols / period / 1000;
    // More channels mean shorter phrases.
    return (length < detail::joint_automaton::length_mask ? 0.5 : 2) + (period - 1) / 3;
  };
  return 1e-9 * (10 + symbols * nanoseconds());
}

}  // namespace hyperlz
