#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/suffix/chunked_parse.cuh>
#include <hyperlz/lz/detail/suffix/earlier_neighbors.cuh>
#include <hyperlz/lz/detail/suffix/pair_parser.hpp>
#include <hyperlz/lz/detail/suffix/suffix_sort.cuh>
#include <hyperlz/lz/searcher.hpp>
#include <vector>

namespace hyperlz::detail {

struct write_index_entries {
  using index_type = std::uint32_t;
  item_batch batch;
  const std::uint32_t* sorted;
  const earlier_neighbors* match_ends;

  __device__ void operator()(std::uint32_t at) const {
    const std::uint32_t item = batch.item_at(at);
    const suffix_index index = batch.items[item];
    const std::uint32_t offset = batch.offsets[item];
    index.suffixes[at - offset] = index.suffix_at(sorted[at] - offset);
    index.set_reach(at - offset, greater(match_ends[at].below, match_ends[at].above) - offset);
    const auto [word, bits] = index.filter_bits_of(index.text.window(at - offset));
    // Repetitive text would have every thread wait for the same few words.
    if ((__ldcg(&index.filter[word]) & bits) != bits) atomicOr(&index.filter[word], bits);
  }
};

struct write_buckets {
  using index_type = std::uint32_t;
  item_batch batch;

  __device__ void operator()(std::uint32_t at) const {
    const std::uint32_t item = batch.item_at(at);
    const suffix_index index = batch.items[item];
    for (std::uint32_t bucket = at - batch.offsets[item]; bucket < index.bucket_entries();
         bucket += index.text.size()) {
      index.buckets[bucket] = partition_index(
          0U, index.text.size(), [&](std::uint32_t rank) { return index.bucket_of(index.suffixes[rank]) < bucket; });
    }
  }
};

/// Parses each item by itself, and completes its index.
struct own_parse_job {
  suffix_index* indexes;

  struct own_parser {
    const std::uint32_t* reach;
    std::uint32_t length;

    [[nodiscard]] __device__ std::uint32_t size() const { return length; }
    __device__ static std::uint32_t first_start(auto& /*threads*/) { return 0; }
    [[nodiscard]] __device__ std::uint32_t read(std::uint32_t start) const { return reach[start]; }
    __device__ static bool needs_search(std::uint32_t /*end*/) { return false; }
    __device__ static std::uint32_t quick_end(std::uint32_t end, bool /*searches*/) { return end + 1; }
    __device__ std::uint32_t next_start(auto& /*threads*/, std::uint32_t start) const { return reach[start] + 1; }
  };

  [[nodiscard]] __device__ own_parser parser(std::uint32_t /*row*/, std::uint32_t item) const {
    return {indexes[item].reach, indexes[item].text.size()};
  }
  __device__ void on_open_phrase(std::uint32_t item, std::uint32_t start) const {
    indexes[item].parse.open_length = indexes[item].text.size() - start;
  }
  __device__ void on_count(std::uint32_t /*row*/, std::uint32_t item, count_t phrases) const {
    suffix_index& index = indexes[item];
    index.parse.finished = phrases - (index.parse.open_length != 0 ? 1 : 0);
    index.find_repeated_suffix();
  }
};

struct pair_parse_job {
  const suffix_index* indexes;
  tile pairs;
  count_t* out;

  struct bound_parser {
    const suffix_index* x = nullptr;
    pair_parser parser;

    [[nodiscard]] __device__ std::uint32_t size() const { return parser.size(); }
    __device__ std::uint32_t first_start(auto& threads) const { return parser.first_start(threads, *x); }
    [[nodiscard]] __device__ pair_parser::phrase read(std::uint32_t start) const { return parser.read(*x, start); }
    [[nodiscard]] __device__ bool needs_search(const pair_parser::phrase& next) const {
      return pair_parser::x_may_win(*x, next);
    }
    [[nodiscard]] __device__ std::uint32_t quick_end(const pair_parser::phrase& next, bool searches) const {
      impatient_thread alone{suffix_tuning::probes_before_help};
      const std::uint32_t in_x = searches ? parser.match_in_x(alone, *x, next) : pair_parser::losing_bound(*x);
      return alone.gave_up() ? chunk_parse::nowhere : parser.quick_end_of(*x, next, in_x);
    }
    __device__ std::uint32_t next_start(auto& threads, std::uint32_t start) const {
      return parser.next_start(threads, *x, start);
    }
  };

  [[nodiscard]] __device__ bound_parser parser(std::uint32_t row, std::uint32_t item) const {
    const suffix_index* x = indexes + pairs.rows.begin + row;
    return {x, {*x, indexes[item]}};
  }
  __device__ static void on_open_phrase(std::uint32_t /*item*/, std::uint32_t /*start*/) {}
  __device__ void on_count(std::uint32_t row, std::uint32_t item, count_t phrases) const {
    out[row * pairs.columns.size() + (item - pairs.columns.begin)] =
        indexes[pairs.rows.begin + row].parse.complexity() + phrases;
  }
};

/// A template, so that only a program that uses it compiles its kernels.
template <class>
class device_suffix_index {
 public:
  device_suffix_index(const gpu::stream& queue, const packed_corpus& items) {
    std::vector<suffix_index> indexes;
    for (std::size_t item = 0; item < items.size(); ++item) indexes.emplace_back(items[item]);
    // Batches bound the memory for sorting, which is nearly three times that of the finished index.
    std::size_t resident = items.words().size_bytes();
    for (std::size_t begin = 0, end = 1; begin < items.size(); begin = end++) {
      const std::size_t batch_symbols =
          std::min<std::size_t>(suffix_tuning::most_batch_symbols, left_of(queue.memory_limit, resident) / 80);
      std::size_t symbols = items[begin].size();
      while (end < items.size() && symbols + items[end].size() <= batch_symbols) symbols += items[end++].size();
      const std::span batch = std::span{indexes}.subspan(begin, end - begin);
      build(queue, batch);
      resident += symbols * sizeof(std::uint64_t) + table_words(batch) * sizeof(std::uint32_t);
    }

    indexes_ = {queue, indexes};
    for (const suffix_index& index : indexes) complexities_.push_back(index.text.size() / 8);
    parse_in_chunks(queue, own_parse_job{indexes_.data()}, 1, {0, items.size()}, complexities_);
    std::ranges::transform(indexes_.to_host(), complexities_.begin(),
                           [](const suffix_index& index) { return index.parse.complexity(); });
  }

  [[nodiscard]] const std::vector<count_t>& complexities() const { return complexities_; }

  void count(const gpu::stream& queue, const tile& pairs, count_t* out) const {
    parse_in_chunks(queue, pair_parse_job{indexes_.data(), pairs, out}, pairs.rows.size(), pairs.columns,
                    complexities_);
  }

 private:
  void build(const gpu::stream& queue, std::span<suffix_index> indexes) {
    std::vector<std::uint32_t> offsets{0};
    std::uint32_t longest = 0;
    for (const suffix_index& index : indexes) {
      offsets.push_back(offsets.back() + index.text.size());
      longest = std::max(longest, index.text.size());
    }
    const gpu::device_buffer<std::uint32_t> device_offsets{queue, offsets};
    gpu::device_buffer<suffix_index> views{queue, indexes};
    item_batch batch{
        views.data(), device_offsets.data(),      static_cast<std::uint32_t>(indexes.size()), offsets.back(),
        longest,      indexes.front().text.format};

    minimum_tree tree{batch.symbols};
    const gpu::device_buffer<std::uint32_t> tree_memory{queue, tree.level_starts[tree.levels]};
    tree_memory.fill_bytes(0xff);
    tree.entries = tree_memory.data();
    if (batch.symbols != 0) sort_suffixes(queue, batch, tree.entries);
    const gpu::device_buffer<earlier_neighbors> match_ends =
        batch.symbols != 0 ? find_match_ends(queue, batch, tree) : gpu::device_buffer<earlier_neighbors>{};

    const auto& tables = tables_.emplace_back(queue, table_words(indexes));
    tables.fill_bytes(0);
    place_indexes(indexes, suffixes_.emplace_back(queue, batch.symbols).data(), tables.data());
    views = {queue, indexes};
    batch.items = views.data();
    gpu::for_each(queue, batch.symbols, write_index_entries{batch, tree.entries, match_ends.data()});
    gpu::for_each(queue, batch.symbols, write_buckets{batch});
  }

  std::vector<gpu::device_buffer<std::uint64_t>> suffixes_;
  std::vector<gpu::device_buffer<std::uint32_t>> tables_;
  gpu::device_buffer<suffix_index> indexes_;
  std::vector<count_t> complexities_;
};

}  // namespace hyperlz::detail
