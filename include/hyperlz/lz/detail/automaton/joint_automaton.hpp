#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/lz/detail/automaton/suffix_automaton.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// One suffix automaton of up to 32 Xs, each followed by an end mark. A state holds, for each X, how much of its
/// string's end occurs in that X. One step of Y through it therefore tells how far back Y matches in every X.
class joint_automaton {
 public:
  static constexpr std::size_t most_xs = 32;
  static constexpr std::uint32_t length_bits = 13;
  static constexpr std::uint32_t length_mask = (1U << length_bits) - 1;
  static constexpr std::uint32_t root = suffix_automaton<std::uint32_t>::root;

  /// One number for each X.
  struct alignas(64) lengths : std::array<std::int16_t, most_xs> {};

  /// The longest suffix of what has been read that occurs in any X.
  struct match {
    std::uint32_t state = root;
    std::uint32_t length = 0;
  };

  /// The memory for Xs that have `symbols` symbols in all.
  static constexpr std::size_t bytes_for(std::size_t symbols, std::size_t alphabet_size) {
    return (2 * (symbols + most_xs) + 2) * (sizeof(lengths) + sizeof(std::uint32_t) * (alphabet_size + 7));
  }

  /// The Xs are shorter than `length_mask`. Memory is reused from the last build.
  void build(const packed_corpus& items, item_range xs) {
    end_mark_ = static_cast<std::uint32_t>(items.alphabet_size() + 1);  // a step's padding comes before it
    std::size_t length = xs.size();
    for (std::size_t x = xs.begin; x < xs.end; ++x) length += items[x].size();
    const std::size_t most_states = graph_type::max_states(length);
    make_room(edges_, most_states * width());
    std::fill_n(edges_.begin(), most_states * width(), 0);
    make_room(scratch_, graph_type::scratch_entries(length));
    make_room(in_each_, most_states);
    owners_.assign(most_states, 0);

    graph_type graph{length, width(), edges_.data(), scratch_.data()};
    graph.clear();
    for (std::size_t element = 0; element < xs.size(); ++element) {
      const packed_sequence x = items[xs.begin + element];
      for (std::uint32_t position = 0; position <= x.size(); ++position) {
        graph.append(position < x.size() ? x[position] : end_mark_);
        owners_[graph.last()] = 1U << element;
      }
    }
    sort_by_depth(graph, length);
    for (std::size_t at = order_.size(); at-- > 0;) owners_[graph.link(order_[at])] |= owners_[order_[at]];
    complete(graph);
  }

  /// What a walk reads. A copy of it can stay in registers.
  struct view {
    const std::uint32_t* edges;
    const lengths* in_each;  ///< By state. A match reaches as far back in an X as the lesser of this and its length.
    std::uint32_t end_mark;

    [[nodiscard]] const std::uint32_t& edge(std::uint32_t state, std::uint32_t symbol) const {
      return edges[state * (end_mark + 1) + symbol];
    }

    [[nodiscard]] match after(match before, std::uint32_t symbol) const {
      const std::uint32_t taken = edge(before.state, symbol);
      return {taken >> length_bits, std::min(before.length + 1, taken & length_mask)};
    }
  };

  [[nodiscard]] view tables() const { return {edges_.data(), in_each_.data(), end_mark_}; }

 private:
  using graph_type = suffix_automaton<std::uint32_t>;

  [[nodiscard]] std::uint32_t width() const { return end_mark_ + 1; }

  template <class T>
  static void make_room(buffer<T>& memory, std::size_t size) {
    if (memory.size() >= size) return;
    memory = {};  // so that the old and the new are not held at once
    memory = buffer<T>(size);
  }

  /// All states but the root, each after its link.
  void sort_by_depth(const graph_type& graph, std::size_t length) {
    starts_.assign(length + 2, 0);
    for (std::uint32_t state = root + 1; state < graph.states(); ++state) ++starts_[graph.depth(state) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    order_.resize(graph.states() - root - 1);
    for (std::uint32_t state = root + 1; state < graph.states(); ++state) order_[starts_[graph.depth(state)]++] = state;
  }

  /// What a state lacks it takes from its link, so that a step never follows links. An edge becomes the next
  /// state over the longest match that it allows.
  void complete(const graph_type& graph) {
    std::fill_n(graph.row(0), width(), root << length_bits);
    in_each_[root].fill(0);
    inherit_edges(graph.row(0), graph.row(root), width(), 0);
    for (const std::uint32_t state : order_) {
      const std::uint32_t depth = std::min(graph.depth(state), length_mask - 1);
      inherit_edges(graph.row(graph.link(state)), graph.row(state), width(), depth);
      inherit_lengths(in_each_[graph.link(state)], in_each_[state], owners_[state], static_cast<std::int16_t>(depth));
    }
  }

  static void inherit_edges(const std::uint32_t* __restrict__ from, std::uint32_t* __restrict__ to, std::uint32_t count,
                            std::uint32_t depth) {
    for (std::uint32_t symbol = 0; symbol < count; ++symbol) {
      const std::uint32_t inherited = from[symbol];
      to[symbol] = to[symbol] != 0 ? (to[symbol] << (length_bits - 1)) | (depth + 1) : inherited;
    }
  }

  static void inherit_lengths(const lengths& __restrict__ from, lengths& __restrict__ to, std::uint32_t owners,
                              std::int16_t depth) {
    static constexpr std::array<std::uint16_t, 16> bits{1,   2,   4,    8,    16,   32,   64,    128,
                                                        256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (std::size_t first = 0; first < most_xs; first += bits.size()) {
      const auto some = static_cast<std::uint16_t>(owners >> first);
      for (std::size_t element = 0; element < bits.size(); ++element) {
        const std::int16_t inherited = from[first + element];
        to[first + element] = static_cast<std::uint16_t>(some & bits[element]) != 0 ? depth : inherited;
      }
    }
  }

  std::uint32_t end_mark_ = 0;
  buffer<std::uint32_t> edges_;
  buffer<lengths> in_each_;
  buffer<std::uint32_t> scratch_;
  std::vector<std::uint32_t> owners_;  ///< One bit for each X in which a state's strings end
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> order_;
};

}  // namespace hyperlz::detail
