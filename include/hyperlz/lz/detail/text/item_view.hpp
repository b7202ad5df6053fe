#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <hyperlz/core/sequence.hpp>
#include <ranges>
#include <string>
#include <type_traits>
#include <vector>

// Items with the type of their symbols left out. Only its width matters, so the algorithms are compiled once.
namespace hyperlz::detail {

struct item_view {
  const std::byte* symbols = nullptr;
  std::size_t length = 0;

  [[nodiscard]] std::size_t size() const { return length; }
};

inline item_view view_of(const void* symbols, std::size_t length, std::size_t number) {
  if (length > max_sequence_length) refuse_long_item("item " + std::to_string(number));
  return {static_cast<const std::byte*>(symbols), length};
}

template <sequence_range Items>
std::vector<item_view> views_of(const Items& items) {
  std::vector<item_view> views;
  views.reserve(std::ranges::size(items));
  for (auto&& item : items) views.push_back(view_of(std::ranges::data(item), std::ranges::size(item), views.size()));
  return views;
}

/// An item's symbols as unsigned numbers.
template <std::unsigned_integral Symbol>
struct symbol_span : item_view {
  Symbol operator[](std::size_t at) const {
    Symbol value = 0;
    std::memcpy(&value, symbols + at * sizeof value, sizeof value);
    return value;
  }

  [[nodiscard]] symbol_span subspan(std::size_t first, std::size_t count) const {
    return {{symbols + first * sizeof(Symbol), count}};
  }
};

/// Writes each symbol's low byte, and returns whether that is all of every one.
template <class Symbols>
bool narrow_to_bytes(const Symbols symbols, std::uint8_t* __restrict__ out) {
  std::remove_cvref_t<decltype(symbols[0])> all_bits = 0;
  for (std::size_t at = 0; at < symbols.size(); ++at) {
    out[at] = static_cast<std::uint8_t>(symbols[at]);
    all_bits |= symbols[at];
  }
  return all_bits >> 8 == 0;
}

template <symbol Symbol>
using unsigned_symbol = std::conditional_t<sizeof(Symbol) == 1, std::uint8_t,
                                           std::conditional_t<sizeof(Symbol) == 2, std::uint16_t, std::uint32_t>>;

}  // namespace hyperlz::detail
