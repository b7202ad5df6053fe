#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/detail/matrix/matrix_backend.hpp>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace hyperlz {

/// A `sequence`, or text such as a string literal.
template <class T>
concept sequence_or_text = sequence<const T&> || std::convertible_to<const T&, std::string_view>;

namespace detail {

template <sequence_or_text Sequence>
auto symbols_of(const Sequence& symbols) {
  if constexpr (sequence<const Sequence&>) {
    return std::span{std::ranges::data(symbols), std::ranges::size(symbols)};
  } else {
    return std::span<const char>{std::string_view{symbols}};
  }
}

/// One item, and a packer for its type.
struct lone_item {
  item_view item;
  const item_packer* packer = nullptr;
};

template <sequence_or_text Sequence>
lone_item as_lone_item(const Sequence& symbols) {
  const std::span all = symbols_of(symbols);
  static const item_packer packer = make_host_packer<unsigned_symbol<typename decltype(all)::value_type>>();
  return {view_of(all.data(), all.size(), 0), &packer};
}

count_t count_phrases(const lone_item& text);
std::vector<std::uint32_t> phrase_ends(const lone_item& text);

/// No pair will be counted, so no index needs keeping.
std::vector<count_t> complexities_alone(const executor_ref& exec, const item_list& list, const run_options& options);

std::vector<count_t> complexities_by_index(const matrix_backend& backend, const item_list& list,
                                           const run_options& options);

}  // namespace detail

/// c(S): the number of phrases in the exhaustive history of Lempel and Ziv (1976). Each phrase is the longest
/// copy of something that starts earlier, plus one symbol; an unfinished last one counts. Linear time.
template <sequence_or_text Sequence>
[[nodiscard]] count_t complexity(const Sequence& symbols) {
  return detail::count_phrases(detail::as_lone_item(symbols));
}

/// Where each phrase starts, and then the length: phrase i is [bounds[i], bounds[i + 1]).
template <sequence_or_text Sequence>
[[nodiscard]] std::vector<std::size_t> phrase_boundaries(const Sequence& symbols) {
  std::vector<std::size_t> bounds{0};
  const std::vector<std::uint32_t> ends = detail::phrase_ends(detail::as_lone_item(symbols));
  bounds.insert(bounds.end(), ends.begin(), ends.end());
  return bounds;
}

/// The number of distinct symbols.
template <sequence_or_text Sequence>
[[nodiscard]] std::size_t alphabet_size(const Sequence& symbols) {
  const auto [item, packer] = detail::as_lone_item(symbols);
  return packer->alphabet_size({}, {&item, 1});
}

/// c·log_k(n)/n for c phrases in n symbols, where k is the size of the alphabet and 2 at least.
[[nodiscard]] inline double normalized_complexity(count_t phrases, std::size_t length, std::size_t alphabet) {
  const auto symbols = static_cast<double>(length);
  return length == 0 ? 0
                     : phrases * std::log2(symbols) / std::log2(std::max(2.0, static_cast<double>(alphabet))) / symbols;
}

/// c·log_k(n)/n, with n the length and k = max(2, distinct symbols), given c(S). Near 1 for random symbols,
/// and 0 for an empty sequence.
template <sequence_or_text Sequence>
[[nodiscard]] double normalized_complexity(const Sequence& symbols, count_t phrases) {
  return normalized_complexity(phrases, detail::symbols_of(symbols).size(), alphabet_size(symbols));
}

template <sequence_or_text Sequence>
[[nodiscard]] double normalized_complexity(const Sequence& symbols) {
  return normalized_complexity(symbols, complexity(symbols));
}

/// c(S) for each item. Throws `cancelled` if the progress callback returns false.
template <executor Executor, sequence_range Items, searcher<Executor> Searcher = automatic>
[[nodiscard]] std::vector<count_t> complexity(Executor&& exec, const Items& items, const Searcher& search = {},
                                              const run_options& options = {}) {
  detail::await_caller(exec);
  if constexpr (std::same_as<Searcher, automatic> && !device_executor<Executor>) {
    return detail::complexities_alone(exec, detail::list_of(items), options);
  } else {
    return detail::complexities_by_index({exec, search}, detail::list_of(items), options);
  }
}

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/complexity_impl.hpp>
#endif
