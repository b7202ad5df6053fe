#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/lz/detail/text/alphabet.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {

namespace detail {

template <sequence_range Items>
std::vector<std::span<const symbol_of<Items>>> spans_of(const Items& items) {
  std::vector<std::span<const symbol_of<Items>>> spans;
  spans.reserve(std::ranges::size(items));
  for (auto&& item : items) {
    if (std::ranges::size(item) > max_sequence_length) refuse_long_item("item " + std::to_string(spans.size()));
    spans.emplace_back(std::ranges::data(item), std::ranges::size(item));
  }
  return spans;
}

template <symbol Symbol>
void pack(std::span<const Symbol> symbols, const alphabet<Symbol>& rank_of, std::uint32_t bits, std::uint64_t* out) {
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

}  // namespace detail

/// What searchers see of a job: its items over one dense alphabet, whatever type their symbols had.
class packed_corpus {
 public:
  template <executor Executor, sequence_range Items>
  packed_corpus(Executor& exec, const Items& items) {
    using symbol_type = symbol_of<Items>;
    const auto spans = detail::spans_of(items);
    const detail::item_pieces<symbol_type> pieces{spans};
    const detail::alphabet<symbol_type> rank_of{exec, pieces};
    alphabet_size_ = rank_of.size();
    format_ = packing{alphabet_size_};

    places_.reserve(spans.size());
    std::size_t total = 0;
    for (const auto& item : spans) {
      places_.push_back({total, static_cast<std::uint32_t>(item.size())});
      total += format_.words_for(item.size());
    }
    words_.resize(total);
    // The lanes would otherwise all wait for the same fresh page.
    constexpr std::size_t page_words = detail::huge_page / sizeof(std::uint64_t);
    exec.run(total / page_words, [&, this](std::size_t page, std::size_t /*lane*/) {
      for (std::size_t word = 0; word < page_words; word += 512) words_[page * page_words + word] = 0;
    });
    for (const place& item : places_) std::fill_n(&words_[item.first_word + format_.words_for(item.length) - 2], 2, 0);
    pieces.visit(exec, [&, this](const auto& piece, std::size_t /*lane*/) {
      std::uint64_t* out = &words_[places_[piece.item].first_word + piece.offset / 64 * format_.bits()];
      detail::call_tuned([&, this] { detail::pack(piece.symbols, rank_of, format_.bits(), out); });
    });
  }

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::size_t alphabet_size() const { return alphabet_size_; }
  [[nodiscard]] packing format() const { return format_; }

  /// The storage of all items, for copying to a device in one piece.
  [[nodiscard]] std::span<const std::uint64_t> words() const { return words_; }

  /// An item as it lies in a copy of `words()`.
  [[nodiscard]] packed_sequence item_in(const std::uint64_t* copy, std::size_t index) const {
    return {copy + places_[index].first_word, places_[index].length, format_};
  }

  packed_sequence operator[](std::size_t index) const { return item_in(words_.data(), index); }

 private:
  struct place {
    std::size_t first_word;
    std::uint32_t length;
  };

  std::size_t alphabet_size_ = 0;
  packing format_;
  std::vector<place> places_;
  detail::buffer<std::uint64_t> words_;
};

}  // namespace hyperlz
