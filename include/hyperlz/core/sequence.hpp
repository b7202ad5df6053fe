#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/error.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

namespace hyperlz {

/// The most symbols in one item. Positions in a concatenation of two then fit 32 bits.
inline constexpr std::size_t max_sequence_length = std::size_t{1} << 30;

/// An integer, character or byte of up to 32 bits. Only equality of symbols matters.
template <class T>
concept symbol = (std::integral<T> || std::same_as<T, std::byte>) && sizeof(T) <= 4;

/// Contiguous symbols. Text that converts to a `std::string_view` but is a raw array is left out, because
/// a literal's final NUL would count as a symbol.
template <class T>
concept sequence =
    std::ranges::contiguous_range<T> && std::ranges::sized_range<T> && symbol<std::ranges::range_value_t<T>> &&
    !(std::is_array_v<std::remove_cvref_t<T>> && std::convertible_to<T, std::string_view>);

/// Items that outlive the call: a `corpus`, a `std::vector<std::string>`, a range of spans, and so on.
template <class T>
concept sequence_range = std::ranges::forward_range<const T> && std::ranges::sized_range<const T> &&
                         sequence<std::ranges::range_reference_t<const T>> &&
                         std::ranges::borrowed_range<std::ranges::range_reference_t<const T>>;

template <sequence_range Items>
using symbol_of = std::ranges::range_value_t<std::ranges::range_reference_t<const Items>>;

namespace detail {

[[noreturn]] inline void refuse_long_item(const std::string& name) {
  throw limit_error{name + " is longer than the limit of " + std::to_string(max_sequence_length) + " symbols an item"};
}

}  // namespace detail
}  // namespace hyperlz
