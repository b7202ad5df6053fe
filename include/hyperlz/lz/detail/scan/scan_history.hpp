#pragma once

#include <cstdint>
#include <hyperlz/lz/detail/text/matching.hpp>

namespace hyperlz::detail {

/// The longest match of text[phrase..] that starts earlier. The history is read a word at a time, and the
/// caller takes every `workers`-th word from the `worker`-th on.
template <packed_text Text>
HYPERLZ_HOST_DEVICE std::uint32_t scan_history(const Text& text, std::uint32_t phrase, std::uint32_t worker,
                                               std::uint32_t workers) {
  const packing format = text.format;
  const std::uint64_t head = text.window(phrase);
  const std::uint64_t first = format.repeat(static_cast<std::uint32_t>(head >> (64 - format.bits())));
  const std::uint64_t second = format.repeat(static_cast<std::uint32_t>(head << format.bits() >> (64 - format.bits())));
  one_thread alone;
  std::uint32_t longest = 0;
  for (std::uint32_t word = worker * format.per_word(); word < phrase; word += workers * format.per_word()) {
    const std::uint64_t window = text.window(word);
    // Once one symbol has matched, a better start must match two. The last field's second is unseen.
    const std::uint64_t next = longest == 0 ? 0 : ((window ^ second) & format.first_fields(64)) << format.bits();
    std::uint64_t starts = format.zero_fields((window ^ first) | next) & format.first_fields(phrase - word);
    for (; starts != 0; starts &= starts - 1) {
      const std::uint32_t start = word + format.first_set(starts & (0 - starts));
      longest = greater(longest, common_prefix(alone, text, start, text, phrase));
      if (phrase + longest == text.size()) return longest;
    }
  }
  return longest;
}

}  // namespace hyperlz::detail
