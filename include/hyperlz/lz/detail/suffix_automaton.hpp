#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/parse_summary.hpp>

namespace hyperlz::detail {

/// Where a walk through X's automaton stands when Y begins.
struct automaton_start {
  parse_summary parse;
  std::int32_t entry = 0;
  std::uint32_t states = 0;  ///< The rows of the table that are in use
};

/// Builds an item's suffix automaton as a dense table, in memory that the caller provides.
/// An entry is twice the next state, plus 1 if that state spells a suffix of the item. State 0 is dead
/// and state 1 is the root. A row has one column more than the alphabet, which always leads to death.
template <std::unsigned_integral Entry>
class automaton_builder {
 public:
  static constexpr std::uint32_t root = 1;

  HYPERLZ_HOST_DEVICE static std::size_t max_states(std::size_t length) { return 2 * length + 2; }
  HYPERLZ_HOST_DEVICE static std::size_t scratch_entries(std::size_t length) { return 2 * max_states(length); }

  /// `table` holds `max_states * width` zeros, and `scratch` holds `scratch_entries`.
  HYPERLZ_HOST_DEVICE automaton_builder(const Entry* text, std::uint32_t length, std::uint32_t width, Entry* table,
                                        Entry* scratch)
      : text_{text},
        length_{length},
        width_{width},
        table_{table},
        link_{scratch},
        depth_{scratch + max_states(length)} {}

  /// Also writes, for each position, the length of its longest match that starts earlier.
  HYPERLZ_HOST_DEVICE automaton_start build(Entry* earlier) {
    depth_[0] = depth_[root] = link_[root] = 0;
    automaton_start start;
    std::uint32_t settled = 0;
    std::uint32_t phrase = 0;
    for (std::uint32_t position = 0; position < length_; ++position) {
      append(text_[position]);
      // Every start before that of the longest repeated suffix has now met its first new symbol.
      const std::uint32_t repeat_start = position + 1 - depth_[link_[last_]];
      for (; settled < repeat_start; ++settled) earlier[settled] = static_cast<Entry>(position - settled);
      if (phrase < repeat_start) {
        ++start.parse.finished;
        phrase = position + 1;
      }
    }
    for (; settled < length_; ++settled) earlier[settled] = static_cast<Entry>(length_ - settled);

    start.parse.open_length = length_ - phrase;
    std::uint32_t state = root;
    for (; phrase < length_; ++phrase) state = row(state)[text_[phrase]] / 2;
    start.entry = start.parse.open_length != 0 ? static_cast<std::int32_t>(2 * state) : 0;
    start.states = states_;
    flag_suffixes();
    return start;
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE Entry* row(std::uint32_t state) const {
    return table_ + state * width_;  // the limit on a table keeps this in 32 bits
  }

  HYPERLZ_HOST_DEVICE std::uint32_t add_state(std::uint32_t depth) {
    depth_[states_] = static_cast<Entry>(depth);
    return states_++;
  }

  HYPERLZ_HOST_DEVICE void copy_row(const Entry* __restrict__ from, Entry* __restrict__ to) const {
    for (std::uint32_t column = 0; column + 1 < width_; ++column) to[column] = from[column];
  }

  HYPERLZ_HOST_DEVICE void append(std::uint32_t symbol) {
    std::uint32_t state = last_;
    last_ = add_state(depth_[last_] + 1U);
    for (; state != 0 && row(state)[symbol] == 0; state = link_[state])
      row(state)[symbol] = static_cast<Entry>(2 * last_);
    if (state == 0) {
      link_[last_] = root;
      return;
    }
    const std::uint32_t target = row(state)[symbol] / 2;
    if (depth_[target] == depth_[state] + 1U) {
      link_[last_] = static_cast<Entry>(target);
      return;
    }
    const std::uint32_t clone = add_state(depth_[state] + 1U);
    copy_row(row(target), row(clone));
    link_[clone] = link_[target];
    for (; state != 0 && row(state)[symbol] == 2 * target; state = link_[state]) {
      row(state)[symbol] = static_cast<Entry>(2 * clone);
    }
    link_[target] = link_[last_] = static_cast<Entry>(clone);
  }

  /// Only the item's last symbol can lead to a state that spells a suffix.
  HYPERLZ_HOST_DEVICE void flag_suffixes() {
    if (length_ == 0) return;
    constexpr Entry spells_suffix = static_cast<Entry>(~Entry{0});
    for (std::uint32_t state = last_; state != root; state = link_[state]) depth_[state] = spells_suffix;
    const std::uint32_t symbol = text_[length_ - 1];
    for (std::uint32_t state = root; state < states_; ++state) {
      Entry& edge = row(state)[symbol];
      edge = static_cast<Entry>(edge + (depth_[edge / 2] == spells_suffix ? 1 : 0));
    }
  }

  const Entry* text_;
  std::uint32_t length_;
  std::uint32_t width_;
  Entry* table_;
  Entry* link_;
  Entry* depth_;
  std::uint32_t states_ = root + 1;
  std::uint32_t last_ = root;
};

}  // namespace hyperlz::detail
