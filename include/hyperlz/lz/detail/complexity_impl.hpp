#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/complexity.hpp>
#include <hyperlz/lz/detail/matrix/block_plan.hpp>
#include <hyperlz/lz/detail/single/binary_parse.hpp>
#include <hyperlz/lz/detail/single/short_parse.hpp>
#include <hyperlz/lz/detail/single/single_parse.hpp>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Returns `if_short(bytes)` or `if_long(packed_sequence)`.
template <class IfShort, class IfLong>
auto parse_alone(const lone_item& text, const IfShort& if_short, const IfLong& if_long) {
  const bool is_short = text.item.size() <= short_parse::max_length;
  if (is_short && text.packer->symbol_bytes == 1)
    return if_short(std::span{reinterpret_cast<const std::uint8_t*>(text.item.symbols), text.item.size()});
  std::vector<std::uint8_t> bytes(is_short ? text.item.size() : 0);
  if (is_short &&
      (text.packer->symbol_bytes == 2 ? narrow_to_bytes(symbol_span<std::uint16_t>{text.item}, bytes.data())
                                      : narrow_to_bytes(symbol_span<std::uint32_t>{text.item}, bytes.data())))
    return if_short(bytes);
  const packed_corpus packed = text.packer->pack({}, {&text.item, 1}, true);
  if (!is_short || packed.alphabet_size() > 256) return if_long(packed[0]);
  for (std::uint32_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<std::uint8_t>(packed[0][at]);
  return if_short(bytes);
}

HYPERLZ_IMPL count_t count_phrases(const lone_item& text) {
  return parse_alone(
      text,
      [](std::span<const std::uint8_t> bytes) {
        const std::optional<count_t> phrases = count_binary_phrases(bytes);
        return phrases ? *phrases : short_parse{bytes}.count();
      },
      [](const packed_sequence& packed) { return static_cast<count_t>(long_phrase_ends(packed).size()); });
}

HYPERLZ_IMPL std::vector<std::uint32_t> phrase_ends(const lone_item& text) {
  return parse_alone(
      text, [](std::span<const std::uint8_t> bytes) { return short_parse{bytes}.phrase_ends(); }, long_phrase_ends);
}

HYPERLZ_IMPL std::vector<count_t> complexities_alone(const executor_ref& exec, const item_list& list,
                                                     const run_options& options) {
  progress_meter meter{options.on_progress, matrix_side{list.items}.all().symbols};
  std::vector<count_t> counts(list.items.size());
  exec.run(counts.size(), [&](std::size_t item, std::size_t /*lane*/) {
    counts[item] = count_phrases({list.items[item], &list.packer});
    meter.advance(list.items[item].size());
  });
  return counts;
}

HYPERLZ_IMPL std::vector<count_t> complexities_by_index(const matrix_backend& backend, const item_list& list,
                                                        const run_options& options) {
  matrix_side side{list.items};
  progress_meter meter{options.on_progress, side.all().symbols};
  if (list.items.empty()) return {};
  memory_model memory{backend, {}, list.packer.symbol_bytes};
  memory.host_budget = memory_budget(options.memory, static_cast<double>(memory.host_needs(side.all())));
  if (!memory.fits(side.all())) memory.measure_alphabet(list);
  memory.require({1, side.all().longest, side.all().longest, 1});
  side.cut([&](const item_totals& part) { return memory.fits(part); });
  std::vector<count_t> counts;
  for (std::size_t number = 0; number < side.segments(); ++number) {
    const item_range part = side.segment(number);
    const packed_corpus packed = list.packer.pack(backend.host, std::span{list.items}.subspan(part.begin, part.size()),
                                                  !backend.takes_device_memory);
    const any_index index = backend.index(packed);
    counts.insert(counts.end(), index.complexities().begin(), index.complexities().end());
    meter.advance(side.in_segments({number, number + 1}).symbols);
  }
  return counts;
}

}  // namespace hyperlz::detail
