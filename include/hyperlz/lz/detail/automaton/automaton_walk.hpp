#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/automaton/suffix_automaton.hpp>
#include <hyperlz/lz/detail/text/parse_summary.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <hyperlz/simd/simd.hpp>
#include <vector>

// Y is turned into steps, one word a symbol, and walked through X's automaton without a branch.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

/// The steps of this many items are interleaved, so that a warp or four AVX2 registers read them together.
inline constexpr std::size_t group_size = 32;

/// The widths of a table entry and of a step. From its low bits up, a step holds the symbol, how far Y
/// matches its own start from here, and how far it matches anything earlier in itself.
template <std::unsigned_integral Entry, std::unsigned_integral Step>
struct automaton_layout {
  using entry = Entry;
  using step = Step;
  using builder = suffix_automaton<Entry>;

  std::uint32_t width;
  std::uint32_t symbol_bits;
  std::uint32_t length_bits;

  explicit automaton_layout(std::size_t alphabet_size)
      : width{static_cast<std::uint32_t>(alphabet_size + 1)},
        symbol_bits{std::min(bits_for(alphabet_size), 32U)},
        length_bits{std::min((8 * static_cast<std::uint32_t>(sizeof(Step)) - symbol_bits) / 2, 30U)} {}

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t length_mask() const { return (1U << length_bits) - 1; }

  /// Items must be shorter than this.
  [[nodiscard]] std::size_t length_limit() const {
    if (symbol_bits > 8 * sizeof(Entry)) return 0;
    return std::min<std::size_t>(length_mask(), (std::size_t{1} << (8 * sizeof(Entry) - 2)) - 1);
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t table_entries(std::size_t length) const {
    return builder::max_states(length) * width;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE static std::size_t scratch_entries(std::size_t length) {
    return builder::scratch_entries(length) + 3 * length;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE Step encode(std::uint32_t symbol, std::uint32_t prefix,
                                                std::uint32_t earlier) const {
    return (((Step{earlier} << length_bits) | prefix) << symbol_bits) | symbol;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t symbol_of(Step word) const {
    return static_cast<std::uint32_t>(word & ((Step{1} << symbol_bits) - 1));
  }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t prefix_of(Step word) const {
    return static_cast<std::uint32_t>(word >> symbol_bits) & length_mask();
  }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t earlier_of(Step word) const {
    return static_cast<std::uint32_t>(word >> (symbol_bits + length_bits));
  }

  /// Follows an item's last symbol. It ends an open phrase, and a phrase that starts on it never ends.
  [[nodiscard]] HYPERLZ_HOST_DEVICE Step padding() const { return encode(width - 1, 0, length_mask()); }
};

using narrow_layout = automaton_layout<std::uint16_t, std::uint32_t>;
using wide_layout = automaton_layout<std::uint32_t, std::uint64_t>;

/// One worker's part of a loop: every `workers`-th index from the `worker`-th on.
struct loop_share {
  std::uint32_t worker = 0;
  std::uint32_t workers = 1;
};

/// Where a walk through X's automaton stands when Y begins.
struct automaton_start {
  parse_summary parse;
  std::int32_t entry = 0;
  std::uint32_t states = 0;  ///< The rows of the table that are in use
};

/// The stages that turn an item into its table and its steps. The two in the middle are serial, but do not
/// depend on each other. An entry of the table is odd if its state spells a suffix of the item, and a row has one
/// column more than the alphabet, which always leads to death.
template <class Layout>
class item_indexer {
  using entry = typename Layout::entry;

 public:
  /// `table` holds `table_entries` zeros, and `scratch` holds `scratch_entries`.
  HYPERLZ_HOST_DEVICE item_indexer(const Layout& layout, const packed_sequence& text, entry* table, entry* scratch)
      : layout_{layout},
        text_{text},
        table_{table},
        symbols_{scratch},
        prefix_{symbols_ + text.size()},
        earlier_{prefix_ + text.size()} {}

  HYPERLZ_HOST_DEVICE void unpack(loop_share share = {}) const {
    for (std::uint32_t at = share.worker; at < text_.size(); at += share.workers)
      symbols_[at] = static_cast<entry>(text_[at]);
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE automaton_start build_table() const {
    const std::uint32_t length = text_.size();
    builder graph{length, layout_.width, table_, earlier_ + length};
    graph.clear();
    automaton_start start;
    std::uint32_t settled = 0;
    std::uint32_t phrase = 0;
    for (std::uint32_t position = 0; position < length; ++position) {
      // Every start before that of the longest repeated suffix has now met its first new symbol.
      const std::uint32_t repeat_start = position + 1 - graph.append(symbols_[position]);
      for (; settled < repeat_start; ++settled) earlier_[settled] = static_cast<entry>(position - settled);
      if (phrase < repeat_start) {
        ++start.parse.finished;
        phrase = position + 1;
      }
    }
    for (; settled < length; ++settled) earlier_[settled] = static_cast<entry>(length - settled);
    start.parse.open_length = length - phrase;

    std::uint32_t state = builder::root;
    for (; phrase < length; ++phrase) state = graph.row(state)[symbols_[phrase]] / 2;
    start.entry = start.parse.open_length != 0 ? static_cast<std::int32_t>(2 * state) : 0;
    start.states = graph.states();
    for (state = graph.last(); state != builder::root; state = graph.link(state)) graph.depth(state) = spells_suffix;
    return start;
  }

  /// `build_table` marks the depths of states that spell a suffix. Only the item's last symbol can lead to one.
  HYPERLZ_HOST_DEVICE void flag_suffixes(const automaton_start& start, loop_share share = {}) const {
    if (text_.size() == 0) return;
    const builder graph{text_.size(), layout_.width, table_, earlier_ + text_.size()};
    const std::uint32_t symbol = symbols_[text_.size() - 1];
    for (std::uint32_t state = builder::root + share.worker; state < start.states; state += share.workers) {
      entry& edge = graph.row(state)[symbol];
      if (edge != 0 && graph.depth(edge / 2) == spells_suffix) ++edge;
    }
  }

  /// Gusfield's Z algorithm, but with 0 at the start: a phrase cannot copy from itself.
  HYPERLZ_HOST_DEVICE void match_own_start() const {
    std::uint32_t box_begin = 0;
    std::uint32_t box_end = 0;
    if (text_.size() != 0) prefix_[0] = 0;
    for (std::uint32_t at = 1; at < text_.size(); ++at) {
      std::uint32_t length = at < box_end ? lesser<std::uint32_t>(prefix_[at - box_begin], box_end - at) : 0;
      if (at + length >= box_end) {
        while (at + length < text_.size() && symbols_[length] == symbols_[at + length]) ++length;
        box_begin = at;
        box_end = at + length;
      }
      prefix_[at] = static_cast<entry>(length);
    }
  }

  /// Writes to every `group_size`-th word.
  HYPERLZ_HOST_DEVICE void write_steps(typename Layout::step* steps, loop_share share = {}) const {
    for (std::uint32_t at = share.worker; at < text_.size(); at += share.workers) {
      steps[at * group_size] = layout_.encode(text_[at], prefix_[at], earlier_[at]);
    }
  }

 private:
  using builder = typename Layout::builder;
  static constexpr auto spells_suffix = static_cast<entry>(~entry{0});

  Layout layout_;
  packed_sequence text_;
  entry* table_;
  entry* symbols_;
  entry* prefix_;
  entry* earlier_;
};

/// The parse of XY from the seam on. `Packet` is `std::int32_t` for one pair, or a vector of them.
template <class Packet>
struct automaton_walk {
  Packet entry;     ///< The last table entry read; 0 once the phrase has left X
  Packet slack;     ///< Further symbols that the phrase can copy from Y or across the seam
  Packet closed;    ///< -1 if the last symbol ended a phrase, and otherwise 0
  Packet finished;  ///< Phrases so far

  /// `look_up` takes twice an entry's index, as entries hold twice a state. A new phrase starts at the root, 1.
  HYPERLZ_NO_SIDE_CHECK
  template <class LookUp>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void advance(const Packet& symbol, const Packet& prefix, const Packet& earlier,
                                                  const Packet& width, const LookUp& look_up) {
    const Packet is_suffix = entry & 1;
    slack = greater(slack - 1, if_set(closed, earlier, is_suffix * prefix));
    entry = look_up(if_set(closed, Packet{2}, entry - is_suffix) * width + (symbol + symbol));
    closed = ones_if_zero(entry | slack);
    finished = finished - closed;
  }
};

HYPERLZ_HOST_DEVICE inline automaton_walk<std::int32_t> begin_walk(const automaton_start& start) {
  return {start.entry, 0, start.parse.open_length == 0 ? -1 : 0, static_cast<std::int32_t>(start.parse.finished)};
}

template <class Layout>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void take_step(automaton_walk<std::int32_t>& walk, const Layout& layout,
                                                  const typename Layout::entry* table, typename Layout::step step) {
  walk.advance(static_cast<std::int32_t>(layout.symbol_of(step)), static_cast<std::int32_t>(layout.prefix_of(step)),
               static_cast<std::int32_t>(layout.earlier_of(step)), static_cast<std::int32_t>(layout.width),
               [table](std::int32_t twice) {
                 const auto* bytes =
                     reinterpret_cast<const char*>(table) + static_cast<std::uint32_t>(twice) * (sizeof(*table) / 2);
                 return static_cast<std::int32_t>(*reinterpret_cast<const typename Layout::entry*>(bytes));
               });
}

/// An item, or an empty one in its place if it is longer than `longest` and so left to another searcher.
inline packed_sequence unless_longer(packed_sequence item, std::size_t longest) {
  if (item.size() > longest) item.length = 0;
  return item;
}

/// Where each group's steps start, and where the last ends. Every item gets at least one step of padding.
inline std::vector<std::size_t> group_offsets(const packed_corpus& items, std::size_t longest) {
  std::vector<std::size_t> offsets{0};
  for (std::size_t first = 0; first < items.size(); first += group_size) {
    std::size_t length = 0;
    for (std::size_t item = first; item < std::min(items.size(), first + group_size); ++item) {
      length = std::max<std::size_t>(length, unless_longer(items[item], longest).size());
    }
    offsets.push_back(offsets.back() + (length + 1) * group_size);
  }
  return offsets;
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
