#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/text/item_view.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Hashes of each run of `length` symbols. Their top bits are the best mixed.
class window_hasher {
 public:
  window_hasher(std::size_t window_length, std::size_t symbol_bytes)
      : length{window_length}, symbol_bytes_{symbol_bytes} {
    for (std::size_t at = 0; at < length; ++at) leaving_ *= base;
  }

  /// Calls `visit(first position, hashes)` with a block at a time, so that it can ask for memory ahead.
  template <std::invocable<std::size_t, std::span<const std::uint64_t>> Visit>
  void each_block(const item_view& item, const Visit& visit) const {
    std::array<std::uint64_t, 512> hashes;  // NOLINT(*-member-init)
    for (std::size_t first = 0; first + length <= item.size(); first += hashes.size()) {
      const std::span block{hashes.data(), std::min(hashes.size(), item.size() - length + 1 - first)};
      symbol_bytes_ == 1   ? fill(symbol_span<std::uint8_t>{item}, first, block)
      : symbol_bytes_ == 2 ? fill(symbol_span<std::uint16_t>{item}, first, block)
                           : fill(symbol_span<std::uint32_t>{item}, first, block);
      visit(first, block);
    }
  }

  /// Windows that do not overlap, taken from the left, each of which is the first of its kind in the item. A collision
  /// only passes one over.
  void choose_novel(const item_view& item, std::vector<std::uint64_t>& seen, std::vector<std::uint64_t>& chosen) const {
    const auto bits = static_cast<unsigned>(std::bit_width(item.size() | 63U)) + 3;
    seen.assign(std::size_t{1} << (bits - 6), 0);
    chosen.resize(item.size() / length + 1);
    std::size_t count = 0;
    std::size_t free_from = 0;
    each_block(item, [&, this](std::size_t position, std::span<const std::uint64_t> hashes) {
      for (const std::uint64_t hash : hashes) {
        const std::uint64_t place = hash >> (64 - bits);
        const bool is_taken = (seen[place / 64] >> place % 64 & 1) == 0 && position >= free_from;
        seen[place / 64] |= std::uint64_t{1} << place % 64;
        chosen[count] = hash;
        count += is_taken ? 1 : 0;
        free_from = is_taken ? position + length : free_from;
        ++position;
      }
    });
    chosen.resize(count);
  }

  const std::size_t length;  // NOLINT(*-avoid-const-or-ref-data-members)

 private:
  static constexpr std::uint64_t base = 0x9e3779b97f4a7c15U;

  template <class Symbols>
  void fill(const Symbols symbols, std::size_t first, std::span<std::uint64_t> hashes) const {
    const std::uint64_t leaving = leaving_;
    const std::size_t last = first + length - 1;
    std::uint64_t sum = 0;
    for (std::size_t at = first; at < last; ++at) sum = sum * base + symbols[at];
    for (std::size_t at = 0; at < hashes.size(); ++at) {
      sum = sum * base + (symbols[last + at] - (at != 0 ? leaving * symbols[first + at - 1] : 0));
      hashes[at] = (sum ^ sum >> 32) * 0xbf58476d1ce4e5b9U;
    }
  }

  std::size_t symbol_bytes_;
  std::uint64_t leaving_ = 1;
};

}  // namespace hyperlz::detail
