#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/detail/staged_copy.cuh>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_set.cuh>
#include <hyperlz/lz/searcher.hpp>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// A job's items in one device's memory.
class device_corpus {
 public:
  template <device_executor Executor>
  device_corpus(Executor& exec, std::size_t device, const packed_corpus& items)
      : host_{&items}, words_{exec.queue(device), items.words().size()} {
    staged_copy(exec, device, words_.data(), items.words().data(), items.words().size_bytes(), cudaMemcpyHostToDevice);
  }

  [[nodiscard]] std::size_t size() const { return host_->size(); }
  packed_sequence operator[](std::size_t item) const { return host_->item_in(words_.data(), item); }

 private:
  const packed_corpus* host_;
  gpu::device_buffer<std::uint64_t> words_;
};

/// Makes a `pair_index` over a set of devices from `Local`, an index on one. `Local::count` queues the work
/// that writes a tile's counts densely to device memory.
template <class Local, device_executor Executor>
class replicated_index {
 public:
  template <class... Options>
  replicated_index(Executor& exec, const packed_corpus& items, const Options&... options)
      : exec_{&exec}, replicas_(exec.devices()) {
    exec.for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      const Local& local = replicas_[device].emplace(queue, items, device_corpus{exec, device, items}, options...);
      if (device == 0) complexities_ = local.complexities();
    });
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    const gpu::stream& queue = exec_->queue(lane);
    const gpu::device_buffer<count_t> counts{queue, pairs.pairs()};
    replicas_[exec_->device_of(lane)].value().count(queue, pairs, counts.data());
    counts.copy_to(out);
  }

 private:
  Executor* exec_;
  std::vector<std::optional<Local>> replicas_;
  std::vector<count_t> complexities_;
};

}  // namespace hyperlz::detail
