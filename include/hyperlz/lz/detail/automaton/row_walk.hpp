#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <type_traits>

namespace hyperlz::detail {

using group_counts = std::array<count_t, group_size>;

template <class Layout>
group_counts walk_group_portably(const Layout& layout, const typename Layout::entry* table,
                                 const automaton_start& start, std::span<const typename Layout::step> steps) {
  std::array<automaton_walk<std::int32_t>, group_size> walks{};
  walks.fill(begin_walk(start));
  for (std::size_t at = 0; at < steps.size(); at += group_size) {
    for (std::size_t element = 0; element < group_size; ++element)
      take_step(walks[element], layout, table, steps[at + element]);
  }
  group_counts counts{};
  std::ranges::transform(walks, counts.begin(), [](const auto& walk) { return static_cast<count_t>(walk.finished); });
  return counts;
}

#ifdef __x86_64__
/// Reads 32 bits for each 16-bit entry, so one entry past the table must be readable.
HYPERLZ_AVX2 inline simd<std::int32_t> gather_entries(const std::uint16_t* table, const simd<std::int32_t>& offsets) {
  using packet = simd<std::int32_t>;
  const __m256i words =
      _mm256_i32gather_epi32(reinterpret_cast<const int*>(table), reinterpret_cast<__m256i>(offsets.raw()), 1);
  return packet{reinterpret_cast<packet::native>(words)} & 0xffff;
}

HYPERLZ_INLINE group_counts walk_group_avx2(const narrow_layout& layout, const std::uint16_t* table,
                                            const automaton_start& start, std::span<const std::uint32_t> steps) {
  using packet = simd<std::int32_t>;
  constexpr std::size_t registers = group_size / packet::size;
  const auto splat = [](std::uint32_t value) { return packet{static_cast<std::int32_t>(value)}; };
  const packet width = splat(layout.width);
  const packet prefix_shift = splat(layout.symbol_bits);
  const packet earlier_shift = splat(layout.symbol_bits + layout.length_bits);
  const packet symbol_mask = splat((1U << layout.symbol_bits) - 1);
  const packet length_mask = splat(layout.length_mask());
  const automaton_walk<std::int32_t> first = begin_walk(start);
  std::array<automaton_walk<packet>, registers> walks;  // NOLINT(*-member-init): set on the next line
  HYPERLZ_UNROLL
  for (std::size_t part = 0; part < registers; ++part)
    walks[part] = {first.entry, first.slack, first.closed, first.finished};
  for (std::size_t at = 0; at < steps.size(); at += group_size) {
    HYPERLZ_UNROLL
    for (std::size_t part = 0; part < registers; ++part) {
      const packet step = packet::load(reinterpret_cast<const std::int32_t*>(&steps[at + part * packet::size]));
      walks[part].advance(step & symbol_mask, (step >> prefix_shift) & length_mask,
                          (step >> earlier_shift) & length_mask, width,
                          [table](const packet& offsets) { return gather_entries(table, offsets); });
    }
  }
  group_counts counts{};
  HYPERLZ_UNROLL
  for (std::size_t part = 0; part < registers; ++part)
    walks[part].finished.store(reinterpret_cast<std::int32_t*>(&counts[part * packet::size]));
  return counts;
}
#endif

template <class Layout>
automaton_start build_table(const Layout& layout, const packed_sequence& text, typename Layout::entry* table,
                            typename Layout::entry* scratch) {
  std::fill_n(table, layout.table_entries(text.size()), 0);
  const item_indexer<Layout> indexer{layout, text, table, scratch};
  indexer.unpack();
  const automaton_start start = indexer.build_table();
  indexer.flag_suffixes(start);
  return start;
}

/// Parses one X, given its table, times a group of Ys.
template <class Layout>
group_counts walk_group(const Layout& layout, const typename Layout::entry* table, const automaton_start& start,
                        std::span<const typename Layout::step> steps) {
#ifdef __x86_64__
  if constexpr (std::is_same_v<Layout, narrow_layout>) {
    if (has_avx2())
      return call_with_avx2([&]() HYPERLZ_INLINE_LAMBDA { return walk_group_avx2(layout, table, start, steps); });
  }
#endif
  return walk_group_portably(layout, table, start, steps);
}

}  // namespace hyperlz::detail
