#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/cpu_dispatch.hpp>
#include <hyperlz/lz/detail/automaton_walk.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace hyperlz::detail {

using group_counts = std::array<count_t, group_size>;

template <class Layout>
group_counts walk_group(const Layout& layout, const typename Layout::entry* table, const automaton_start& start,
                        std::span<const typename Layout::step> steps) {
  std::array<automaton_walk<std::int32_t>, group_size> walks{};
  walks.fill(begin_walk(start));
  for (std::size_t at = 0; at < steps.size(); at += group_size) {
    for (std::size_t lane = 0; lane < group_size; ++lane) take_step(walks[lane], layout, table, steps[at + lane]);
  }
  group_counts counts{};
  std::ranges::transform(walks, counts.begin(), [](const auto& walk) { return static_cast<count_t>(walk.finished); });
  return counts;
}

#ifdef __x86_64__
/// Reads 32 bits for each 16-bit entry, so one entry past the table must be readable.
HYPERLZ_AVX2 inline simd<std::int32_t> gather_entries(const std::uint16_t* table, const simd<std::int32_t>& index) {
  using lanes = simd<std::int32_t>;
  const __m256i words =
      _mm256_i32gather_epi32(reinterpret_cast<const int*>(table), reinterpret_cast<__m256i>(index.raw()), 2);
  return lanes{reinterpret_cast<lanes::native>(words)} & 0xffff;
}

inline group_counts walk_group_avx2(const narrow_layout& layout, const std::uint16_t* table,
                                    const automaton_start& start, std::span<const std::uint32_t> steps) {
  using lanes = simd<std::int32_t>;
  constexpr std::size_t registers = group_size / lanes::size;
  const auto splat = [](std::uint32_t value) { return lanes{static_cast<std::int32_t>(value)}; };
  const lanes width = splat(layout.width);
  const lanes prefix_shift = splat(layout.symbol_bits);
  const lanes earlier_shift = splat(layout.symbol_bits + layout.length_bits);
  const lanes symbol_mask = splat((1U << layout.symbol_bits) - 1);
  const lanes length_mask = splat(layout.length_mask());
  const automaton_walk<std::int32_t> first = begin_walk(start);
  std::array<automaton_walk<lanes>, registers> walks;  // NOLINT(*-member-init): set on the next line
  unrolled<registers>(
      [&](std::size_t part) { walks[part] = {first.entry, first.slack, first.closed, first.finished}; });
  for (std::size_t at = 0; at < steps.size(); at += group_size) {
    unrolled<registers>([&](std::size_t part) {
      const lanes step = lanes::load(reinterpret_cast<const std::int32_t*>(&steps[at + part * lanes::size]));
      walks[part].advance(step & symbol_mask, (step >> prefix_shift) & length_mask,
                          (step >> earlier_shift) & length_mask, width,
                          [table](const lanes& index) { return gather_entries(table, index); });
    });
  }
  group_counts counts{};
  unrolled<registers>([&](std::size_t part) {
    walks[part].finished.store(reinterpret_cast<std::int32_t*>(&counts[part * lanes::size]));
  });
  return counts;
}
#endif

/// Keeps only the steps. A table costs a few dozen walks to build, so each tile rebuilds its own in cache.
template <class Layout>
class host_automaton_index {
  using entry = typename Layout::entry;
  using step = typename Layout::step;

 public:
  /// Items of more than `longest` symbols are left out.
  template <executor Executor>
  host_automaton_index(Executor& exec, const packed_corpus& items, std::size_t longest)
      : items_{&items},
        layout_{items.alphabet_size()},
        offsets_{group_offsets(items, longest)},
        steps_(offsets_.back()),
        complexities_(items.size()) {
    std::vector<buffer<entry>> memory(exec.lanes());
    exec.run(offsets_.size() - 1, [&](std::size_t group, std::size_t lane) {
      std::fill(steps_.data() + offsets_[group], steps_.data() + offsets_[group + 1], layout_.padding());
      for (std::size_t item = group * group_size; item < std::min(items.size(), (group + 1) * group_size); ++item) {
        const packed_sequence text = unless_longer(items[item], longest);
        const std::size_t table_size = layout_.table_entries(text.size());
        memory[lane].resize(std::max(memory[lane].size(), table_size + Layout::scratch_entries(text.size())));
        entry* table = memory[lane].data();
        step* steps = &steps_[offsets_[group] + item % group_size];
        complexities_[item] = index_item(layout_, text, table, table + table_size, steps).parse.complexity();
      }
    });
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t /*lane*/) const {
    // Several tables share each pass over the steps, which otherwise come from memory for every row.
    constexpr std::size_t cached_entries = (std::size_t{512} << 10) / sizeof(entry);
    const std::size_t longest = (*items_)[pairs.rows.begin].size();
    const std::size_t table_size = layout_.table_entries(longest);
    const std::size_t batch = std::clamp<std::size_t>(cached_entries / table_size, 1, out.rows());
    buffer<entry> memory(batch * table_size + Layout::scratch_entries(longest));
    std::vector<automaton_start> starts(batch);

    for (std::size_t top = 0; top < out.rows(); top += batch) {
      const std::size_t rows = std::min(batch, out.rows() - top);
      for (std::size_t row = 0; row < rows; ++row) {
        starts[row] = index_item(layout_, (*items_)[pairs.rows.begin + top + row], &memory[row * table_size],
                                 &memory[batch * table_size], nullptr);
      }
      for (std::size_t first = pairs.columns.begin; first < pairs.columns.end;) {
        const std::size_t group = first / group_size;
        const std::size_t columns = std::min(pairs.columns.end, (group + 1) * group_size) - first;
        const std::span steps{&steps_[offsets_[group]], ((*items_)[first].size() + std::size_t{1}) * group_size};
        for (std::size_t row = 0; row < rows; ++row) {
          const group_counts counts = walk(&memory[row * table_size], starts[row], steps);
          std::copy_n(&counts[first % group_size], columns, &out(top + row, first - pairs.columns.begin));
        }
        first += columns;
      }
    }
  }

 private:
  group_counts walk(const entry* table, const automaton_start& start, std::span<const step> steps) const {
#ifdef __x86_64__
    if constexpr (std::is_same_v<Layout, narrow_layout>) {
      if (has_avx2()) return call_with_avx2([&] { return walk_group_avx2(layout_, table, start, steps); });
    }
#endif
    return walk_group(layout_, table, start, steps);
  }

  const packed_corpus* items_;
  Layout layout_;
  std::vector<std::size_t> offsets_;
  buffer<step> steps_;
  std::vector<count_t> complexities_;
};

}  // namespace hyperlz::detail
