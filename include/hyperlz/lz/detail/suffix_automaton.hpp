#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/parse_summary.hpp>
#include <hyperlz/lz/packed_sequence.hpp>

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

  /// `table` holds `max_states * width` entries, and `scratch` holds `scratch_entries`.
  HYPERLZ_HOST_DEVICE automaton_builder(const packed_sequence& text, std::uint32_t width, Entry* table, Entry* scratch)
      : text_{text}, width_{width}, table_{table}, link_{scratch}, depth_{scratch + max_states(text.size())} {}

  /// Calls `on_match(position, length)` in order, with the longest match of each position that starts earlier.
  HYPERLZ_EITHER_SIDE
  template <std::invocable<std::uint32_t, std::uint32_t> OnMatch>
  HYPERLZ_HOST_DEVICE automaton_start build(OnMatch on_match) {
    add_state(0, 0);
    last_ = add_state(0, 0);
    automaton_start start;
    std::uint32_t settled = 0;
    std::uint32_t phrase = 0;
    for (std::uint32_t position = 0; position < text_.size(); ++position) {
      append(text_[position]);
      // Every start before that of the longest repeated suffix has now met its first new symbol.
      const std::uint32_t repeat_start = position + 1 - depth_[link_[last_]];
      for (; settled < repeat_start; ++settled) on_match(settled, position - settled);
      if (phrase < repeat_start) {
        ++start.parse.finished;
        phrase = position + 1;
      }
    }
    for (; settled < text_.size(); ++settled) on_match(settled, text_.size() - settled);

    start.parse.open_length = text_.size() - phrase;
    std::uint32_t state = root;
    for (; phrase < text_.size(); ++phrase) state = row(state)[text_[phrase]] / 2;
    start.entry = start.parse.open_length != 0 ? static_cast<std::int32_t>(2 * state) : 0;
    start.states = states_;
    flag_suffixes();
    return start;
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE Entry* row(std::uint32_t state) const {
    return table_ + std::size_t{state} * width_;
  }

  /// The new state takes the edges of `model`.
  HYPERLZ_HOST_DEVICE std::uint32_t add_state(std::uint32_t depth, std::uint32_t model) {
    const std::uint32_t state = states_++;
    Entry* __restrict__ edges = row(state);
    if (model == 0) {
      for (std::uint32_t column = 0; column < width_; ++column) edges[column] = 0;
    } else {
      const Entry* __restrict__ model_edges = row(model);
      for (std::uint32_t column = 0; column < width_; ++column) edges[column] = model_edges[column];
    }
    link_[state] = model == 0 ? Entry{0} : link_[model];
    depth_[state] = static_cast<Entry>(depth);
    return state;
  }

  HYPERLZ_HOST_DEVICE void append(std::uint32_t symbol) {
    std::uint32_t state = last_;
    last_ = add_state(depth_[last_] + 1U, 0);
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
    const std::uint32_t clone = add_state(depth_[state] + 1U, target);
    for (; state != 0 && row(state)[symbol] == 2 * target; state = link_[state]) {
      row(state)[symbol] = static_cast<Entry>(2 * clone);
    }
    link_[target] = link_[last_] = static_cast<Entry>(clone);
  }

  /// Only the item's last symbol can lead to a state that spells a suffix.
  HYPERLZ_HOST_DEVICE void flag_suffixes() {
    if (text_.size() == 0) return;
    constexpr Entry spells_suffix = static_cast<Entry>(~Entry{0});
    for (std::uint32_t state = last_; state != root; state = link_[state]) depth_[state] = spells_suffix;
    const std::uint32_t symbol = text_[text_.size() - 1];
    for (std::uint32_t state = root; state < states_; ++state) {
      Entry& edge = row(state)[symbol];
      edge = static_cast<Entry>(edge + (depth_[edge / 2] == spells_suffix ? 1 : 0));
    }
  }

  packed_sequence text_;
  std::uint32_t width_;
  Entry* table_;
  Entry* link_;
  Entry* depth_;
  std::uint32_t states_ = 0;
  std::uint32_t last_ = 0;
};

}  // namespace hyperlz::detail
