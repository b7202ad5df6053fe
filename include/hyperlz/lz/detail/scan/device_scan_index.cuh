#pragma once

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cuda/functional>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/scan/scan_history.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <vector>

namespace hyperlz::detail {

/// A block parses one concatenation; for each phrase its threads share out the history.
template <unsigned Threads>
__global__ void __launch_bounds__(Threads) scan_pairs(const packed_sequence* items, tile pairs, count_t* out) {
  using reduction = cub::BlockReduce<std::uint32_t, Threads>;
  __shared__ typename reduction::TempStorage storage;
  __shared__ std::uint32_t longest;
  const joined_sequence text{items[pairs.rows.begin + blockIdx.x / pairs.columns.size()],
                             items[pairs.columns.begin + blockIdx.x % pairs.columns.size()]};
  count_t phrases = 0;
  for (std::uint32_t phrase = 0; phrase < text.size(); ++phrases) {
    const std::uint32_t best =
        reduction{storage}.Reduce(scan_history(text, phrase, threadIdx.x, Threads), cuda::maximum<>{});
    if (threadIdx.x == 0) longest = best;
    __syncthreads();
    phrase += longest + 1;
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = phrases;
}

/// A template, so that only a program that uses it compiles its kernels.
template <class>
class device_scan_index {
 public:
  device_scan_index(const gpu::stream& queue, const packed_corpus& items) : queue_{queue}, corpus_{&items} {
    std::vector<packed_sequence> views;
    for (std::size_t item = 0; item < items.size(); ++item) views.push_back(items[item]);
    // An empty item after the others makes c(S) one more pair.
    views.push_back({views.front().words, 0, items.format()});
    items_ = {queue, views};
  }

  [[nodiscard]] std::vector<count_t> complexities() const {
    const std::size_t size = corpus_->size();
    const gpu::device_buffer<count_t> counts{queue_, size};
    count(queue_, {{size, size + 1}, {0, size}}, counts.data());
    return counts.to_host();
  }

  void count(const gpu::stream& queue, const tile& pairs, count_t* out) const {
    const auto blocks = static_cast<unsigned>(pairs.pairs());
    if ((*corpus_)[pairs.columns.begin].size() > (1U << 14)) {
      gpu::launch(queue, scan_pairs<1024>, {blocks, 1024}, items_.data(), pairs, out);
    } else {
      gpu::launch(queue, scan_pairs<64>, {blocks, 64}, items_.data(), pairs, out);
    }
  }

 private:
  gpu::stream queue_;
  const packed_corpus* corpus_;
  gpu::device_buffer<packed_sequence> items_;
};

}  // namespace hyperlz::detail
