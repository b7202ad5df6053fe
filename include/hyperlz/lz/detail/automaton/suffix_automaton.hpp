#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>

namespace hyperlz::detail {

/// A suffix automaton that grows a symbol at a time, as a dense table in memory that the caller provides.
/// An entry is twice the next state, which leaves the caller a bit. State 0 is dead.
template <std::unsigned_integral Entry>
class suffix_automaton {
 public:
  static constexpr std::uint32_t root = 1;

  HYPERLZ_HOST_DEVICE static std::size_t max_states(std::size_t length) { return 2 * length + 2; }
  HYPERLZ_HOST_DEVICE static std::size_t scratch_entries(std::size_t length) { return 2 * max_states(length); }

  /// For up to `length` symbols below `width`. `table` holds `max_states * width` zeros, and `scratch` holds
  /// `scratch_entries`.
  HYPERLZ_HOST_DEVICE suffix_automaton(std::size_t length, std::uint32_t width, Entry* table, Entry* scratch)
      : width_{width}, table_{table}, link_{scratch}, depth_{scratch + max_states(length)} {}

  /// Call before the first symbol.
  HYPERLZ_HOST_DEVICE void clear() const { depth_[root] = link_[root] = 0; }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t states() const { return states_; }

  /// The state that spells the whole text.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t last() const { return last_; }

  /// The state of the longest suffix that also ends elsewhere.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t link(std::uint32_t state) const { return link_[state]; }

  /// The length of the longest string that leads to a state.
  [[nodiscard]] HYPERLZ_HOST_DEVICE Entry& depth(std::uint32_t state) const { return depth_[state]; }

  [[nodiscard]] HYPERLZ_HOST_DEVICE Entry* row(std::uint32_t state) const {
    return table_ + state * width_;  // the limit on a table keeps this in 32 bits
  }

  /// Returns the length of the longest suffix that now occurs twice.
  HYPERLZ_HOST_DEVICE std::uint32_t append(std::uint32_t symbol) {
    std::uint32_t state = last_;
    last_ = add_state(++length_);
    for (; state != 0 && row(state)[symbol] == 0; state = link_[state])
      row(state)[symbol] = static_cast<Entry>(2 * last_);
    if (state == 0) {
      link_[last_] = root;
      return 0;
    }
    const std::uint32_t target = row(state)[symbol] / 2;
    const std::uint32_t repeated = depth_[state] + 1U;
    if (depth_[target] == repeated) {
      link_[last_] = static_cast<Entry>(target);
      return repeated;
    }
    const std::uint32_t clone = add_state(repeated);
    copy_row(row(target), row(clone));
    link_[clone] = link_[target];
    for (; state != 0 && row(state)[symbol] == 2 * target; state = link_[state]) {
      row(state)[symbol] = static_cast<Entry>(2 * clone);
    }
    link_[target] = link_[last_] = static_cast<Entry>(clone);
    return repeated;
  }

 private:
  HYPERLZ_HOST_DEVICE std::uint32_t add_state(std::uint32_t depth) {
    depth_[states_] = static_cast<Entry>(depth);
    return states_++;
  }

  HYPERLZ_HOST_DEVICE void copy_row(const Entry* __restrict__ from, Entry* __restrict__ to) const {
    for (std::uint32_t column = 0; column < width_; ++column) to[column] = from[column];
  }

  std::uint32_t width_;
  Entry* table_;
  Entry* link_;
  Entry* depth_;
  std::uint32_t states_ = root + 1;
  std::uint32_t last_ = root;
  std::uint32_t length_ = 0;
};

}  // namespace hyperlz::detail
