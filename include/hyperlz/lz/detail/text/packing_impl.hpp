#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/text/alphabet.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <utility>

namespace hyperlz::detail {

template <std::unsigned_integral Symbol>
void pack(symbol_span<Symbol> symbols, const alphabet<Symbol>& rank_of, std::uint32_t bits, std::uint64_t* out) {
  std::uint64_t word = 0;
  std::uint32_t room = 64;
  const auto append = [&](std::uint64_t value, std::uint32_t width) {
    if (width < room) {
      room -= width;
      word |= value << room;
    } else {
      const std::uint32_t spill = width - room;
      *out++ = word | (value >> spill);
      room = 64 - spill;
      word = value << 1 << (room - 1);
    }
  };
  std::size_t at = 0;
  if (bits <= 8) {
    // Eight at a time shortens the chain of dependent shifts.
    for (; at + 8 <= symbols.size(); at += 8) {
      std::uint64_t eight = 0;
      unrolled<8>([&](std::size_t next) { eight = (eight << bits) | rank_of(symbols[at + next]); });
      append(eight, 8 * bits);
    }
  }
  for (; at < symbols.size(); ++at) append(rank_of(symbols[at]), bits);
  if (room < 64) *out = word;
}

template <class Symbol>
packed_corpus pack_on_host(const executor_ref& exec, std::span<const item_view> items) {
  const item_pieces<Symbol> pieces{items};
  const alphabet<Symbol> rank_of{exec, pieces};
  corpus_builder layout{items, rank_of.size()};
  const packing format = layout.format();
  buffer<std::uint64_t> words(layout.word_count());
  // The lanes would otherwise all wait for the same fresh page.
  constexpr std::size_t page_words = huge_page / sizeof(std::uint64_t);
  exec.run(words.size() / page_words, [&](std::size_t page, std::size_t /*lane*/) {
    for (std::size_t word = 0; word < page_words; word += 512) words[page * page_words + word] = 0;
  });
  for (std::size_t item = 0; item < items.size(); ++item)
    std::fill_n(&words[layout.first_word(item) + format.words_for(items[item].size()) - 2], 2, 0);
  pieces.visit(exec, [&](const auto& piece, std::size_t /*lane*/) {
    std::uint64_t* out = &words[layout.first_word(piece.item) + piece.offset / 64 * format.bits()];
    call_tuned([&] { pack(piece.symbols, rank_of, format.bits(), out); });
  });
  return std::move(layout).finish(std::move(words), false);
}

template <class Symbol>
std::size_t alphabet_size_on_host(const executor_ref& exec, std::span<const item_view> items) {
  return alphabet<Symbol>{exec, item_pieces<Symbol>{items}}.size();
}

}  // namespace hyperlz::detail
