#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/lz/detail/automaton/joint_automaton.hpp>
#include <hyperlz/simd/registers.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Parses 32 Xs times a group of 32 Ys. The Xs lie across vector elements, and the Ys take turns so that their cache
/// misses overlap.
class joint_walk {
  using lengths = joint_automaton::lengths;
  using match = joint_automaton::match;
  static constexpr std::size_t most_xs = joint_automaton::most_xs;

 public:
  /// `parses` are those of the `xs` from which `graph` was built.
  joint_walk(const joint_automaton::view& graph, const narrow_layout& layout, const packed_corpus& items, item_range xs,
             std::span<const parse_summary> parses)
      : graph_{graph}, layout_{layout}, continued_by_(layout.width) {
    for (std::size_t element = 0; element < xs.size(); ++element) {
      const packed_sequence x = items[xs.begin + element];
      const std::uint32_t open_length = parses[element].open_length;
      fresh_.finished[element] = static_cast<std::int16_t>(parses[element].finished);
      if (open_length == 0) continue;
      fresh_.length[element] = fresh_.covered[element] = 1;
      for (std::uint32_t at = x.size() - open_length; at < x.size(); ++at)
        open_[element] = graph.after(open_[element], x[at]);
      for (std::uint32_t symbol = 0; symbol < layout.width; ++symbol)
        continued_by_[symbol] |= (reach_in(element, graph.after(open_[element], symbol)) > open_length ? 1U : 0U)
                                 << element;
    }
  }

  /// Parses a whole group, whichever are wanted. `steps` end with padding.
  template <std::size_t Bytes>
  HYPERLZ_INLINE void run(std::span<const std::uint32_t> steps, item_range /*ys*/) {
    const joint_automaton::view graph = graph_;
    const narrow_layout layout = layout_;
    std::array<match, group_size> before{};
    std::array<match, group_size> after{};
    for (std::size_t y = 0; y < group_size; ++y) {
      begin(parses_[y], steps.subspan(y));
      after[y] = graph.after({}, layout.symbol_of(steps[y]));
    }
    for (std::size_t at = 0; at < steps.size(); at += group_size) {
      const std::uint32_t* now = &steps[at];
      const std::uint32_t* next = &steps[std::min(at + group_size, steps.size() - group_size)];
      const std::uint32_t* ahead = &steps[std::min(at + 2 * group_size, steps.size() - group_size)];
      std::uint32_t repeat_their_start = 0;
      for (std::uint32_t y = 0; y < group_size; ++y)
        repeat_their_start |= (layout.prefix_of(now[y]) != 0 ? 1U : 0U) << y;
      for (; repeat_their_start != 0; repeat_their_start &= repeat_their_start - 1) {
        const auto y = static_cast<std::size_t>(std::countr_zero(repeat_their_start));
        const match to_end = graph.after(before[y], graph.end_mark);
        cross_seam<Bytes>(parses_[y], graph.in_each[to_end.state], narrow(to_end.length),
                          narrow(layout.prefix_of(now[y])));
      }
      before = after;
      for (std::size_t y = 0; y < group_size; ++y) {
        after[y] = graph.after(before[y], layout.symbol_of(next[y]));
        __builtin_prefetch(&graph.in_each[after[y].state]);
        __builtin_prefetch(&graph.edge(after[y].state, layout.symbol_of(ahead[y])));
        take_symbol<Bytes>(parses_[y], graph.in_each[before[y].state], narrow(before[y].length),
                           narrow(layout.earlier_of(next[y])));
      }
    }
  }

  /// c(XY), by their places among the Xs and in the group.
  [[nodiscard]] count_t count(std::size_t x, std::size_t y) const {
    return static_cast<std::uint16_t>(parses_[y].finished[x]);
  }

 private:
  /// One Y after each X.
  struct parse {
    lengths length;   ///< Of the open phrase
    lengths covered;  ///< How long it can grow by copying from Y or across the seam
    lengths finished;
  };

  static std::int16_t narrow(std::uint32_t length) { return static_cast<std::int16_t>(length); }

  [[nodiscard]] std::uint32_t reach_in(std::size_t element, match found) const {
    return std::min(found.length, static_cast<std::uint32_t>(graph_.in_each[found.state][element]));
  }

  /// X's unfinished phrase is not Y's alone, so each that goes on past Y's first symbol is followed by itself.
  void begin(parse& each, std::span<const std::uint32_t> steps) const {
    each = fresh_;
    std::ranges::replace(each.covered, 0, narrow(layout_.earlier_of(steps[0])));
    for (std::uint32_t left = continued_by_[layout_.symbol_of(steps[0])]; left != 0; left &= left - 1) {
      const auto element = static_cast<std::size_t>(std::countr_zero(left));
      match found = graph_.after(open_[element], layout_.symbol_of(steps[0]));
      std::uint32_t copied = 1;
      for (std::uint32_t at = 1;; copied = std::max(copied, ++at)) {
        const std::uint32_t step = steps[at * group_size];
        const std::uint32_t length = open_[element].length + at;
        if (layout_.prefix_of(step) != 0 && reach_in(element, graph_.after(found, graph_.end_mark)) > length)
          copied = std::max(copied, at + layout_.prefix_of(step));
        found = graph_.after(found, layout_.symbol_of(step));
        if (reach_in(element, found) <= length) break;
      }
      each.covered[element] = narrow(1 + copied);
    }
  }

  /// A phrase that is a suffix of X so far can go on as a copy of Y's start.
  template <std::size_t Bytes>
  HYPERLZ_INLINE static void cross_seam(parse& each, const lengths& in_each, std::int16_t with_end_mark,
                                        std::int16_t prefix) {
    using part = simd<std::int16_t, Bytes>;
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < most_xs / part::size; ++i) {
      const std::size_t x = i * part::size;
      const part length = part::load(&each.length[x]);
      const part covered = part::load(&each.covered[x]);
      const part to_end = lower(part::load(&in_each[x]), filled<Bytes>(with_end_mark));
      if_less(length, to_end, higher(covered, length + filled<Bytes>(prefix)), covered).store(&each.covered[x]);
    }
  }

  /// `own_match` is how far Y matches itself from the next symbol.
  template <std::size_t Bytes>
  HYPERLZ_INLINE static void take_symbol(parse& each, const lengths& in_each, std::int16_t matched,
                                         std::int16_t own_match) {
    using part = simd<std::int16_t, Bytes>;
    const part one = filled<Bytes>(std::int16_t{1});
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < most_xs / part::size; ++i) {
      const std::size_t x = i * part::size;
      const part length = part::load(&each.length[x]);
      const part covered = part::load(&each.covered[x]);
      const part finished = part::load(&each.finished[x]);
      const part limit = higher(lower(part::load(&in_each[x]), filled<Bytes>(matched)), covered);
      if_less(length, limit, length + one, filled<Bytes>(std::int16_t{0})).store(&each.length[x]);
      if_less(length, limit, covered, filled<Bytes>(own_match)).store(&each.covered[x]);
      if_less(length, limit, finished, finished + one).store(&each.finished[x]);
    }
  }

  std::array<parse, group_size> parses_{};
  parse fresh_{};
  joint_automaton::view graph_;
  narrow_layout layout_;
  std::array<match, most_xs> open_{};        ///< Each X's unfinished phrase
  std::vector<std::uint32_t> continued_by_;  ///< By symbol, a bit for each X that holds that phrase and the symbol
};

}  // namespace hyperlz::detail
