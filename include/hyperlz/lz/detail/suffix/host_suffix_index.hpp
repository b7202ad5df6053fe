#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/suffix/earlier_neighbors.hpp>
#include <hyperlz/lz/detail/suffix/interleaved_parse.hpp>
#include <hyperlz/lz/detail/suffix/suffix_index.hpp>
#include <hyperlz/lz/detail/suffix/suffix_sort.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

inline void write_search_tables(const suffix_index index, std::span<const std::uint32_t> sorted) {
  std::fill_n(index.buckets, index.bucket_entries(), 0);
  std::fill_n(index.filter, index.filter_words(), 0);
  for (std::uint32_t rank = 0; rank < sorted.size(); ++rank) {
    const std::uint64_t suffix = index.suffix_at(sorted[rank]);
    index.suffixes[rank] = suffix;
    index.buckets[index.bucket_of(suffix) + 1] = rank + 1;
  }
  for (std::uint32_t bucket = 1, start = 0; bucket < index.bucket_entries(); ++bucket) {
    index.buckets[bucket] = start = std::max(start, index.buckets[bucket]);
  }
  for (std::uint32_t position = 0; position < sorted.size(); ++position) {
    const auto [word, bits] = index.filter_bits_of(index.text.window(position));
    index.filter[word] |= bits;
  }
}

inline void write_reach(const suffix_index index, std::span<const earlier_neighbors> neighbors) {
  const packed_sequence& text = index.text;
  one_thread alone;
  earlier_neighbors ends{0, 0};
  for (std::uint32_t position = 0; position < text.size(); ++position) {
    // Most matches end within a word. Trying that first keeps a position from waiting for the one before.
    const auto end_with = [&](std::uint32_t source, std::uint32_t earlier_end) {
      const std::uint64_t difference = text.window(source) ^ text.window(position);
      if (difference == 0 || source == text.size()) return match_end(alone, text, position, source, earlier_end);
      return std::min(position + text.format.first_set(difference), text.size());
    };
    ends = {end_with(neighbors[position].below, ends.below), end_with(neighbors[position].above, ends.above)};
    index.set_reach(position, std::max(ends.below, ends.above));
  }
}

inline void build_suffix_index(suffix_index& index) {
  const buffer<std::uint32_t> sorted = sort_suffixes(index.text);
  const buffer<earlier_neighbors> neighbors = find_earlier_neighbors(sorted);
  call_tuned([&] {
    write_search_tables(index, sorted);
    write_reach(index, neighbors);
  });
  index.find_repeated_suffix();
  index.parse = parse_by(index.text.size(), [&](std::uint32_t start) { return index.reach[start]; });
}

class host_suffix_index {
 public:
  host_suffix_index(const executor_ref& exec, const packed_corpus& items) : complexities_(items.size()) {
    std::size_t symbols = 0;
    for (std::size_t item = 0; item < items.size(); ++item) symbols += indexes_.emplace_back(items[item]).text.size();
    suffixes_.resize(symbols);
    tables_.resize(table_words(indexes_));
    place_indexes(indexes_, suffixes_.data(), tables_.data());
    exec.run(items.size(), [&, this](std::size_t item, std::size_t /*lane*/) {
      build_suffix_index(indexes_[item]);
      complexities_[item] = indexes_[item].parse.complexity();
    });
  }

  // The indexes point into the buffers, which a move keeps in place and a copy would not.
  host_suffix_index(const host_suffix_index&) = delete;
  host_suffix_index& operator=(const host_suffix_index&) = delete;
  host_suffix_index(host_suffix_index&&) = default;
  host_suffix_index& operator=(host_suffix_index&&) = default;
  ~host_suffix_index() = default;

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t /*lane*/) const {
    const auto columns = std::span{indexes_}.subspan(pairs.columns.begin, pairs.columns.size());
    for (std::size_t row = 0; row < out.rows(); ++row) {
      interleaved_parse{indexes_[pairs.rows.begin + row]}.run(columns, out.row(row));
    }
  }

  /// c(XY) for one X and any Ys.
  void count(std::size_t x, std::span<const std::uint32_t> ys, std::span<count_t> out) const {
    std::vector<suffix_index> columns;
    for (const std::uint32_t y : ys) columns.push_back(indexes_[y]);
    interleaved_parse{indexes_[x]}.run(columns, out);
  }

 private:
  std::vector<suffix_index> indexes_;
  buffer<std::uint64_t> suffixes_;
  buffer<std::uint32_t> tables_;
  std::vector<count_t> complexities_;
};

}  // namespace hyperlz::detail
