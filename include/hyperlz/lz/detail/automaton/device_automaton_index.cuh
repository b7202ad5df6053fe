#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <vector>

namespace hyperlz::detail {

template <class Layout>
struct automaton_item {
  packed_sequence text;
  typename Layout::entry* table;  ///< Aligned for 16-byte copies
  typename Layout::step* steps;
};

template <std::unsigned_integral Entry>
__device__ void copy_table(const Entry* from, Entry* to, std::uint32_t entries) {
  const std::uint32_t words = divide_up(entries, static_cast<std::uint32_t>(sizeof(uint4) / sizeof(Entry)));
  for (std::uint32_t word = threadIdx.x; word < words; word += blockDim.x) {
    reinterpret_cast<uint4*>(to)[word] = reinterpret_cast<const uint4*>(from)[word];
  }
}

template <class Layout>
struct write_padding {
  using index_type = std::size_t;
  typename Layout::step* steps;
  typename Layout::step padding;

  __device__ void operator()(std::size_t index) const { steps[index] = padding; }
};

/// A block indexes one item. The serial stages are several times quicker in shared memory.
template <class Layout, bool InShared>
__global__ void build_automata(Layout layout, const automaton_item<Layout>* items, automaton_start* starts) {
  const automaton_item<Layout> item = items[blockIdx.x];
  typename Layout::entry* table = InShared ? gpu::shared_memory<typename Layout::entry>() : item.table;
  const std::size_t entries = layout.table_entries(item.text.size());
  const item_indexer<Layout> indexer{layout, item.text, table, table + entries};
  const loop_share mine{threadIdx.x, blockDim.x};
  for (std::size_t at = mine.worker; at < entries; at += mine.workers) table[at] = 0;
  indexer.unpack(mine);
  __syncthreads();
  if (threadIdx.x == 0) starts[blockIdx.x] = indexer.build_table();
  if (threadIdx.x == gpu::warp_size) indexer.match_own_start();
  __syncthreads();
  indexer.write_steps(item.steps, mine);
  indexer.flag_suffixes(starts[blockIdx.x], mine);
  __syncthreads();
  if constexpr (InShared) copy_table(table, item.table, starts[blockIdx.x].states * layout.width);
}

/// A block holds `Rows` Xs, a warp one group of Ys, and a thread one Y. The Xs share each read of a step, which
/// would otherwise be the bound.
template <class Layout, unsigned Rows, bool InShared>
__global__ void __launch_bounds__(1024)
    walk_automata(Layout layout, const automaton_item<Layout>* items, const automaton_start* starts, tile pairs,
                  std::uint32_t table_entries, count_t* out) {
  using entry = typename Layout::entry;
  const std::size_t top = pairs.rows.begin + std::size_t{blockIdx.x} * Rows;
  const entry* tables[Rows];                 // NOLINT(*-avoid-c-arrays)
  automaton_walk<std::int32_t> walks[Rows];  // NOLINT(*-avoid-c-arrays)
  unrolled<Rows>([&](std::size_t row) {
    const std::size_t x = lesser(top + row, pairs.rows.end - 1);
    entry* shared = gpu::shared_memory<entry>() + row * table_entries;
    if (InShared) copy_table(items[x].table, shared, starts[x].states * layout.width);
    tables[row] = InShared ? shared : items[x].table;
    walks[row] = begin_walk(starts[x]);
  });
  __syncthreads();

  const std::size_t y = pairs.columns.begin / group_size * group_size + blockIdx.y * blockDim.x + threadIdx.x;
  if (y < pairs.columns.begin || y >= pairs.columns.end) return;
  const typename Layout::step* __restrict__ steps = items[y].steps;
  const auto step_count = static_cast<std::int32_t>(items[y].text.size() + 1);
#pragma unroll 8
  for (std::int32_t taken = 0; taken < step_count; ++taken, steps += group_size) {
    const typename Layout::step step = __ldg(steps);
    unrolled<Rows>([&](std::size_t row) { take_step(walks[row], layout, tables[row], step); });
  }
  unrolled<Rows>([&](std::size_t row) {
    if (top + row >= pairs.rows.end) return;
    out[(top + row - pairs.rows.begin) * pairs.columns.size() + (y - pairs.columns.begin)] =
        static_cast<count_t>(walks[row].finished);
  });
}

template <class Layout>
class device_automaton_index {
  using entry = typename Layout::entry;

 public:
  device_automaton_index(const gpu::stream& queue, const packed_corpus& items, std::size_t longest)
      : layout_{items.alphabet_size()}, starts_{queue, items.size()} {
    const std::size_t build_bytes =
        aligned(layout_.table_entries(longest) + Layout::scratch_entries(longest)) * sizeof(entry);
    const bool in_shared = build_bytes <= queue.max_shared_bytes;
    const auto entries_for = [&, this](std::size_t item) {
      const std::size_t length = unless_longer(items[item], longest).size();
      return aligned(layout_.table_entries(length) + (in_shared ? 0 : Layout::scratch_entries(length)));
    };
    std::size_t entries = 0;
    for (std::size_t item = 0; item < items.size(); ++item) entries += entries_for(item);
    tables_ = {queue, entries};
    const std::vector<std::size_t> offsets = group_offsets(items, longest);
    steps_ = {queue, offsets.back()};
    gpu::for_each(queue, steps_.size(), write_padding<Layout>{steps_.data(), layout_.padding()});

    std::vector<automaton_item<Layout>> views;
    entry* table = tables_.data();
    for (std::size_t item = 0; item < items.size(); table += entries_for(item++)) {
      views.push_back(
          {unless_longer(items[item], longest), table, steps_.data() + offsets[item / group_size] + item % group_size});
    }
    items_ = {queue, views};
    gpu::launch(queue, in_shared ? build_automata<Layout, true> : build_automata<Layout, false>,
                {static_cast<unsigned>(items.size()), 4 * gpu::warp_size, in_shared ? build_bytes : 0}, layout_,
                items_.data(), starts_.data());
    host_starts_ = starts_.to_host();
  }

  [[nodiscard]] std::vector<count_t> complexities() const {
    std::vector<count_t> counts;
    for (const automaton_start& start : host_starts_) counts.push_back(start.parse.complexity());
    return counts;
  }

  void count(const gpu::stream& queue, const tile& pairs, count_t* out) const {
    const std::size_t groups = divide_up(pairs.columns.end, group_size) - pairs.columns.begin / group_size;
    const std::size_t blocks_per_row = divide_up<std::size_t>(groups, 1024 / group_size);
    std::uint32_t states = 0;
    for (std::size_t x = pairs.rows.begin; x < pairs.rows.end; ++x) states = std::max(states, host_starts_[x].states);
    const std::size_t entries = aligned(std::size_t{states} * layout_.width);
    const std::size_t fit = queue.max_shared_bytes / (entries * sizeof(entry));
    const std::size_t rows = fit >= 4 && pairs.rows.size() * blocks_per_row >= queue.multiprocessors ? 4 : 1;
    const auto kernel = fit == 0    ? walk_automata<Layout, 1, false>
                        : rows == 1 ? walk_automata<Layout, 1, true>
                                    : walk_automata<Layout, 4, true>;
    gpu::launch(queue, kernel,
                {{static_cast<unsigned>(divide_up(pairs.rows.size(), rows)), static_cast<unsigned>(blocks_per_row)},
                 static_cast<unsigned>(divide_up(groups, blocks_per_row) * group_size),
                 fit != 0 ? rows * entries * sizeof(entry) : 0},
                layout_, items_.data(), starts_.data(), pairs, static_cast<std::uint32_t>(entries), out);
  }

 private:
  static std::size_t aligned(std::size_t entries) {
    constexpr std::size_t per_copy = sizeof(uint4) / sizeof(entry);
    return divide_up(entries, per_copy) * per_copy;
  }

  Layout layout_;
  gpu::device_buffer<automaton_start> starts_;
  std::vector<automaton_start> host_starts_;
  gpu::device_buffer<entry> tables_;
  gpu::device_buffer<typename Layout::step> steps_;
  gpu::device_buffer<automaton_item<Layout>> items_;
};

}  // namespace hyperlz::detail
