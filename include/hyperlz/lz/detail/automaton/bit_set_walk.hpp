#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/tile.hpp>
#include <hyperlz/lz/detail/automaton/automaton_tuning.hpp>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/simd/registers.hpp>
#include <span>
#include <utility>

namespace hyperlz::detail {

/// Parses 32 short Xs times a group of Ys with no table of states: the places in X where the open phrase ends are a
/// bit set. The Xs lie across vector elements. Place p is bit p / words of word p % words, so that moving all on is a
/// rotation of the words, and each X ends on the last bit. Where items have a period, a symbol tells its phase, so a
/// place stands for a whole period and moves only at its start.
template <class Layout>
class bit_set_walk {
 public:
  static constexpr std::size_t most_xs = 32;

  static std::size_t words_for(std::size_t longest, std::size_t period) { return longest / period / 32 + 1; }

  static bool suits(std::size_t longest, std::size_t alphabet_size, std::size_t period) {
    const std::size_t words = words_for(longest, period);
    return words <= automaton_tuning::most_bit_set_words &&
           (alphabet_size + 1) * words * sizeof(word) <= automaton_tuning::most_bit_set_bytes(period != 1);
  }

  /// `parses` are those of `xs`, whose first is the longest.
  bit_set_walk(const Layout& layout, const packed_corpus& items, std::uint32_t period, item_range xs,
               std::span<const parse_summary> parses)
      : layout_{layout},
        period_{period},
        words_{words_for(items[xs.begin].size(), period)},
        places_(layout.width * words_, word{}),
        fresh_(extra_words + words_, word{}),
        parses_(group_size * fresh_.size()) {
    for (std::size_t element = 0; element < xs.size(); ++element) {
      const packed_sequence x = items[xs.begin + element];
      std::size_t number = words_ - 1;
      std::uint32_t bit = 1U << 31;
      for (std::uint32_t end = x.size(); end != 0; end -= period) {
        for (std::uint32_t at = end - period; at < end; ++at) places_[x[at] * words_ + number][element] |= bit;
        bit >>= number == 0 ? 1 : 0;
        number = (number == 0 ? words_ : number) - 1;
      }
      fresh_[finished][element] = parses[element].finished;
      fresh_[closed][element] = ~0U;
      for (std::uint32_t at = x.size() - parses[element].open_length; at < x.size(); ++at) {
        const bool moves = at % period == 0;
        std::uint32_t moved = fresh_.back()[element] << 1;
        for (std::size_t each = 0; each < words_; ++each) {
          std::uint32_t& alive = fresh_[extra_words + each][element];
          moved = std::exchange(
              alive, ((moves ? moved : alive) | fresh_[closed][element]) & places_[x[at] * words_ + each][element]);
        }
        fresh_[closed][element] = 0;
      }
    }
  }

  /// Parses the `ys` of a group. `steps` end with padding.
  template <std::size_t Bytes>
  HYPERLZ_INLINE void run(std::span<const typename Layout::step> steps, item_range ys) {
    constexpr std::size_t at_once = 8;  // enough to hide the latency, and few enough to stay in the first cache
    const Layout layout = layout_;
    const std::size_t words = words_;
    for (std::size_t first = ys.begin; first < ys.end; first += at_once) {
      const std::size_t end = std::min(ys.end, first + at_once);
      for (std::size_t y = first; y < end; ++y) std::ranges::copy(fresh_, &parses_[y * fresh_.size()]);
      for (std::size_t at = 0, phase = 0; at < steps.size();
           at += group_size, phase = phase + 1 == period_ ? 0 : phase + 1) {
        for (std::size_t y = first; y < end; ++y) {
          const typename Layout::step step = steps[at + y];
          take_symbol<Bytes>(&parses_[y * (extra_words + words)], &places_[layout.symbol_of(step) * words], words,
                             phase == 0, layout.prefix_of(step), layout.earlier_of(step));
        }
        if (steps[at + first] == layout.padding()) break;
      }
    }
  }

  /// c(XY), by their places among the Xs and in the group.
  [[nodiscard]] count_t count(std::size_t x, std::size_t y) const { return parses_[y * fresh_.size() + finished][x]; }

 private:
  /// One for each X.
  struct alignas(64) word : std::array<std::uint32_t, most_xs> {};

  /// A parse is these members of `automaton_walk`, and then its bit set.
  enum : std::uint8_t { slack, closed, finished, extra_words };

  template <std::size_t Bytes>
  HYPERLZ_INLINE static void take_symbol(word* parse, const word* places, std::size_t words, bool moves,
                                         std::uint32_t prefix, std::uint32_t earlier) {
    using part = simd<std::int32_t, Bytes>;
    constexpr std::size_t parts = most_xs / part::size;
    const auto load = [](const word& from, std::size_t i) {
      return part::load(reinterpret_cast<const std::int32_t*>(from.data()) + i * part::size);
    };
    const auto store = [](const part& value, word& to, std::size_t i) {
      value.store(reinterpret_cast<std::int32_t*>(to.data()) + i * part::size);
    };
    word* alive = parse + extra_words;
    std::array<part, parts> any;    // NOLINT(*-member-init): set just below
    std::array<part, parts> moved;  // NOLINT(*-member-init)
    std::array<part, parts> anew;   // NOLINT(*-member-init)
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) {
      const part last = load(alive[words - 1], i);
      moved[i] = part{last.raw() << 1};
      anew[i] = load(parse[closed], i);
      const part offered = (part{last.raw() >> 31} & filled<Bytes>(static_cast<std::int32_t>(prefix))) |
                           (anew[i] & filled<Bytes>(static_cast<std::int32_t>(earlier)));
      any[i] = higher(load(parse[slack], i) - filled<Bytes>(1), offered);
      store(any[i], parse[slack], i);
    }
    const auto keep = [&](std::size_t number, std::size_t i, const part& before) HYPERLZ_INLINE_LAMBDA {
      const part kept = (before | anew[i]) & load(places[number], i);
      moved[i] = load(alive[number], i);
      store(kept, alive[number], i);
      any[i] = any[i] | kept;
    };
    for (std::size_t number = 0; moves && number < words; ++number) {
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < parts; ++i) keep(number, i, moved[i]);
    }
    for (std::size_t number = 0; !moves && number < words; ++number) {
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < parts; ++i) keep(number, i, load(alive[number], i));
    }
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) {
      const part ends{~(any[i].raw() | -(any[i].raw() & 0x7fffffff)) >> 31};  // all ones where `any` is 0
      store(ends, parse[closed], i);
      store(load(parse[finished], i) - ends, parse[finished], i);
    }
  }

  Layout layout_;
  std::uint32_t period_;
  std::size_t words_;
  buffer<word> places_;  ///< By symbol
  buffer<word> fresh_;
  buffer<word> parses_;
};

}  // namespace hyperlz::detail
