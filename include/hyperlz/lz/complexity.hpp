#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/detail/matrix/block_plan.hpp>
#include <hyperlz/lz/detail/single/short_parse.hpp>
#include <hyperlz/lz/detail/single/single_parse.hpp>
#include <hyperlz/lz/packed_corpus.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace hyperlz {

/// A `sequence`, or text such as a string literal.
template <class T>
concept sequence_or_text = sequence<const T&> || std::convertible_to<const T&, std::string_view>;

namespace detail {

template <sequence_or_text Sequence>
auto as_only_item(const Sequence& symbols) {
  if constexpr (sequence<const Sequence&>) {
    return std::array{std::span{std::ranges::data(symbols), std::ranges::size(symbols)}};
  } else {
    return std::array{std::span<const char>{std::string_view{symbols}}};
  }
}

/// Returns `if_short(short_parse)` or `if_long(packed_sequence)`.
template <sequence_or_text Sequence, class IfShort, class IfLong>
auto parse_alone(const Sequence& symbols, const IfShort& if_short, const IfLong& if_long) {
  const auto item = as_only_item(symbols);
  const bool is_short = item[0].size() <= short_parse::max_length;
  if (is_short && sizeof(symbol_of<decltype(item)>) == 1)
    return if_short(short_parse{{reinterpret_cast<const std::uint8_t*>(item[0].data()), item[0].size()}});
  serial exec;
  const packed_corpus packed{exec, item};
  if (!is_short || packed.alphabet_size() > 256) return if_long(packed[0]);
  std::vector<std::uint8_t> bytes(item[0].size());
  for (std::uint32_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<std::uint8_t>(packed[0][at]);
  return if_short(short_parse{bytes});
}

}  // namespace detail

/// c(S): the number of phrases in the exhaustive history of Lempel and Ziv (1976). Each phrase is the longest
/// copy of something that starts earlier, plus one symbol; an unfinished last one counts. Linear time.
template <sequence_or_text Sequence>
[[nodiscard]] count_t complexity(const Sequence& symbols) {
  return detail::parse_alone(
      symbols, [](detail::short_parse parse) { return parse.count(); },
      [](const packed_sequence& text) { return static_cast<count_t>(detail::long_phrase_ends(text).size()); });
}

/// Where each phrase starts, and then the length: phrase i is [bounds[i], bounds[i + 1]).
template <sequence_or_text Sequence>
[[nodiscard]] std::vector<std::size_t> phrase_boundaries(const Sequence& symbols) {
  std::vector<std::size_t> bounds{0};
  const std::vector<std::uint32_t> ends = detail::parse_alone(
      symbols, [](detail::short_parse parse) { return parse.phrase_ends(); }, detail::long_phrase_ends);
  bounds.insert(bounds.end(), ends.begin(), ends.end());
  return bounds;
}

/// c·log_k(n)/n for c phrases in n symbols, where k is the size of the alphabet and 2 at least.
[[nodiscard]] inline double normalized_complexity(count_t phrases, std::size_t length, std::size_t alphabet_size) {
  const auto symbols = static_cast<double>(length);
  return length == 0
             ? 0
             : phrases * std::log2(symbols) / std::log2(std::max(2.0, static_cast<double>(alphabet_size))) / symbols;
}

/// c·log_k(n)/n, with n the length and k = max(2, distinct symbols), given c(S). Near 1 for random symbols,
/// and 0 for an empty sequence.
template <sequence_or_text Sequence>
[[nodiscard]] double normalized_complexity(const Sequence& symbols, count_t phrases) {
  const auto item = detail::as_only_item(symbols);
  if (item[0].empty()) return 0;
  using symbol_type = symbol_of<decltype(item)>;
  serial exec;
  const auto spans = detail::spans_of(item);
  const detail::alphabet<symbol_type> used{exec, detail::item_pieces<symbol_type>{spans}};
  return normalized_complexity(phrases, item[0].size(), used.size());
}

template <sequence_or_text Sequence>
[[nodiscard]] double normalized_complexity(const Sequence& symbols) {
  return normalized_complexity(symbols, complexity(symbols));
}

/// c(S) for each item. Throws `cancelled` if the progress callback returns false.
template <executor Executor, sequence_range Items, searcher<Executor> Searcher = automatic>
[[nodiscard]] std::vector<count_t> complexity(Executor&& exec, const Items& items, const Searcher& search = {},
                                              const run_options& options = {}) {
  const auto spans = detail::spans_of(items);
  std::uint64_t symbols = 0;
  for (const auto& item : spans) symbols += item.size();
  detail::progress_meter meter{options.on_progress, symbols};
  if (spans.empty()) return {};

  if constexpr (std::same_as<Searcher, automatic> && !device_executor<Executor>) {
    // No pair will be counted, so no index needs keeping.
    std::vector<count_t> counts(spans.size());
    exec.run(spans.size(), [&](std::size_t item, std::size_t /*lane*/) {
      counts[item] = complexity(spans[item]);
      meter.advance(spans[item].size());
    });
    return counts;
  } else {
    detail::memory_model memory{exec, {}, search, sizeof(symbol_of<Items>)};
    detail::matrix_side side{std::span{spans}};
    memory.host_budget = memory_budget(options.memory, static_cast<double>(memory.host_needs(side.all())));
    if (!memory.fits(side.all())) memory.measure_alphabet(detail::host_of(exec), std::span{spans});
    memory.require({1, side.all().longest, side.all().longest, 1});
    side.cut([&](const detail::item_totals& part) { return memory.fits(part); });
    std::vector<count_t> counts;
    for (std::size_t number = 0; number < side.segments(); ++number) {
      const packed_corpus packed{detail::host_of(exec),
                                 std::span{spans}.subspan(side.segment(number).begin, side.segment(number).size())};
      const auto index = search.index(exec, packed);
      const auto& more = index.complexities();
      counts.insert(counts.end(), more.begin(), more.end());
      meter.advance(side.in_segments({number, number + 1}).symbols);
    }
    return counts;
  }
}

}  // namespace hyperlz
