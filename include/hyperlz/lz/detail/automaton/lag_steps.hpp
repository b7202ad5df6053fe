#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/simd/registers.hpp>
#include <span>

namespace hyperlz::detail {

/// Turns a group of items into steps with no automaton, by comparing each place with every earlier one a whole number
/// of periods away. That is quadratic, but the items lie across vector elements, so it is quicker for short ones.
class lag_steps {
 public:
  static constexpr std::size_t max_length = 65535;
  static constexpr std::size_t max_alphabet = 65534;

  /// `steps` are the group's, filled with padding.
  template <class Layout>
  void write(const Layout& layout, std::span<const packed_sequence> texts, std::uint32_t period,
             std::span<typename Layout::step> steps, parse_summary* parses) {
    const auto length = static_cast<std::uint32_t>(steps.size() / group_size - 1);
    row ended{};
    ended.fill(past_the_end);
    symbols_.assign(length, ended);
    for (std::size_t element = 0; element < texts.size(); ++element) {
      for (std::uint32_t at = 0; at < texts[element].size(); ++at)
        symbols_[at][element] = static_cast<std::uint16_t>(texts[element][at]);
    }
    runs_.assign(length / period + 1, row{});
    call_widest([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      for (std::uint32_t at = length; at-- > 0;) {
        const row earlier = match_from<Bytes>(at, period);
        const row prefix = runs_[at % period == 0 ? at / period : 0];
        const row symbols = symbols_[at];
        const Layout format = layout;
        typename Layout::step* out = &steps[at * group_size];
        for (std::size_t element = 0; element < group_size; ++element)
          out[element] = symbols[element] != past_the_end
                             ? format.encode(symbols[element], prefix[element], earlier[element])
                             : format.padding();
      }
    });
    for (std::size_t element = 0; element < texts.size(); ++element) {
      parses[element] = parse_by(texts[element].size(), [&](std::uint32_t start) {
        return start + layout.earlier_of(steps[start * group_size + element]);
      });
    }
  }

 private:
  /// One number for each item.
  struct alignas(64) row : std::array<std::uint16_t, group_size> {};
  static constexpr std::uint16_t past_the_end = max_alphabet + 1;

  /// Takes the runs from the place after `at` back to it, and returns the longest.
  template <std::size_t Bytes>
  HYPERLZ_INLINE row match_from(std::uint32_t at, std::uint32_t period) {
    using part = simd<std::uint16_t, Bytes>;
    const part zero = filled<Bytes>(std::uint16_t{0});
    const part one = filled<Bytes>(std::uint16_t{1});
    constexpr std::size_t parts = group_size / part::size;
    const row* symbols = symbols_.data();
    // NOLINTBEGIN(*-member-init): all are written before they are read
    std::array<part, parts> here;
    std::array<part, parts> gain;
    std::array<part, parts> best;
    row longest;
    // NOLINTEND(*-member-init)
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) {
      here[i] = part::load(&symbols[at][i * part::size]);
      gain[i] = if_less(here[i], filled<Bytes>(past_the_end), one, zero);
      best[i] = zero;
    }
    row* run = runs_.data();
    for (std::uint32_t source = at; source >= period;) {
      source -= period;
      ++run;
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < parts; ++i) {
        std::uint16_t* lengths = &(*run)[i * part::size];
        const part differs = here[i] - part::load(&symbols[source][i * part::size]);
        const part matched = if_less(differs, one, part::load(lengths) + gain[i], zero);
        matched.store(lengths);
        best[i] = higher(best[i], matched);
      }
    }
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < parts; ++i) best[i].store(&longest[i * part::size]);
    return longest;
  }

  buffer<row> symbols_;
  buffer<row> runs_;  ///< By lag in periods: how far the place in hand matches the one that much earlier
};

}  // namespace hyperlz::detail
