// A searcher of your own on GPUs is an index on one device. `gpu::replicated_index` puts one on each, and does the
// copying.

#include <cstdint>
#include <hyperlz/hyperlz.cuh>
#include <iostream>
#include <vector>

/// A thread parses one pair, and tries every earlier place for each phrase.
struct parse_pair {
  using index_type = std::uint32_t;
  const hyperlz::packed_sequence* items;
  hyperlz::tile pairs;
  hyperlz::count_t* out;

  __device__ void operator()(std::uint32_t pair) const {
    const hyperlz::packed_sequence x = items[pairs.rows.begin + pair / pairs.columns.size()];
    const hyperlz::packed_sequence y = items[pairs.columns.begin + pair % pairs.columns.size()];
    const auto symbol = [&](std::uint32_t at) { return at < x.size() ? x[at] : y[at - x.size()]; };
    const std::uint32_t size = x.size() + y.size();
    hyperlz::count_t phrases = 0;
    for (std::uint32_t start = 0; start < size; ++phrases) {
      std::uint32_t longest = 0;
      for (std::uint32_t source = 0; source < start; ++source) {
        std::uint32_t length = 0;
        while (start + length < size && symbol(source + length) == symbol(start + length)) ++length;
        longest = length > longest ? length : longest;
      }
      start += longest + 1;
    }
    out[pair] = phrases;
  }
};

class plain_index {
 public:
  plain_index(const hyperlz::gpu::stream& queue, const hyperlz::packed_corpus& items) {
    std::vector<hyperlz::packed_sequence> views(items.size() + 1);  // c(S) is c(XY) with the last, empty one as X
    for (std::size_t item = 0; item < items.size(); ++item) views[item] = items[item];
    items_ = {queue, views};
    own_counts_ = {queue, items.size()};
    count(queue, {{items.size(), items.size() + 1}, {0, items.size()}}, own_counts_.data());
  }

  [[nodiscard]] std::vector<hyperlz::count_t> complexities() const { return own_counts_.to_host(); }

  void count(const hyperlz::gpu::stream& queue, const hyperlz::tile& pairs, hyperlz::count_t* out) const {
    hyperlz::gpu::for_each(queue, pairs.pairs(), parse_pair{items_.data(), pairs, out});
  }

 private:
  hyperlz::gpu::device_buffer<hyperlz::packed_sequence> items_;
  hyperlz::gpu::device_buffer<hyperlz::count_t> own_counts_;
};

struct plain_searcher {
  static constexpr bool takes_device_memory = true;

  static hyperlz::gpu::replicated_index<plain_index> index(hyperlz::device_executor auto& exec,
                                                           const hyperlz::packed_corpus& items) {
    return {exec, items};
  }
};

int main() {
  if (hyperlz::gpu::device_count() == 0) {
    std::cout << "skipped: no GPU\n";
    return 77;
  }
  const hyperlz::corpus words{"banana", "bandana", "ananas", ""};
  hyperlz::gpu::device_set gpus;

  const auto mine = hyperlz::distance_matrix(gpus, words, hyperlz::lzd{}, plain_searcher{});

  std::cout << "d(banana, bandana) = " << mine(0, 1) << '\n';
  return mine == hyperlz::distance_matrix(gpus.host(), words) ? 0 : 1;
}
