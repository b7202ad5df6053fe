#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/packed_corpus.hpp>
#include <numeric>
#include <vector>

namespace hyperlz::detail {

/// The greatest number that divides every length and every distance between two places of one symbol, in the same item
/// or not. For a series whose channels have their own symbols, that is the number of channels. A match can then only
/// be a whole number of periods away.
inline std::uint32_t period_of(const packed_corpus& items) {
  std::uint32_t period = 0;
  for (std::size_t item = 0; item < items.size() && period != 1; ++item) period = std::gcd(period, items[item].size());
  if (period <= 1) return 1;
  constexpr std::uint32_t unseen = ~0U;
  std::vector<std::uint32_t> phases(items.alphabet_size(), unseen);
  for (std::size_t item = 0; item < items.size(); ++item) {
    const packed_sequence text = items[item];
    for (std::uint32_t at = 0, phase = 0; at < text.size(); ++at, phase = phase + 1 == period ? 0 : phase + 1) {
      std::uint32_t& known = phases[text[at]];
      if (known == phase) continue;
      if (known != unseen) period = std::gcd(period, known > phase ? known - phase : phase - known);
      if (period == 1) return 1;
      known = phase %= period;
    }
  }
  return period;
}

}  // namespace hyperlz::detail
