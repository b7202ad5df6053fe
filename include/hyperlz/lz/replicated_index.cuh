#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/detail/staged_copy.cuh>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <hyperlz/lz/searcher.hpp>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::gpu {

/// An index on one device. It is made from `(queue, items, options...)`, with the items in that device's memory, where
/// they outlive it. `count(queue, pairs, out)` queues the work that writes a tile's counts densely to device memory.
template <class T>
concept local_index = requires(const T& index, const stream& queue, const tile& pairs, count_t* out) {
  { index.complexities() } -> std::convertible_to<std::vector<count_t>>;
  index.count(queue, pairs, out);
};

/// A `pair_index` that keeps one `Local` on each device of an executor, and does all copying.
template <local_index Local>
class replicated_index {
 public:
  template <class... Options>
  replicated_index(device_ref devices, const packed_corpus& items, const Options&... options)
      : devices_{std::move(devices)}, replicas_(devices_.devices()) {
    devices_.for_each_device([&, this](std::size_t device, const stream& queue) {
      replica& own = replicas_[device];
      const Local& local = own.index.emplace(queue, own.items.emplace(bring_to(device, items)), options...);
      if (device == 0) complexities_ = local.complexities();
    });
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    const stream& queue = devices_.queue(lane);
    const Local& local = replicas_[devices_.device_of(lane)].index.value();
    if (out.stride() == out.columns() && queue.locate(out.data()).type == cudaMemoryTypeDevice)
      return local.count(queue, pairs, out.data());
    const device_buffer<count_t> counts{queue, pairs.pairs()};
    local.count(queue, pairs, counts.data());
    counts.copy_to(out);
  }

 private:
  struct replica {
    std::optional<packed_corpus> items;
    std::optional<Local> index;
  };

  [[nodiscard]] packed_corpus bring_to(std::size_t device, const packed_corpus& items) const {
    if (items.is_on_device() && device == 0) return items;
    const std::span<const std::uint64_t> from = items.words();
    device_buffer<std::uint64_t> words{devices_.queue(device), from.size()};
    if (items.is_on_device()) {
      devices_.queue(device).copy(words.data(), from.data(), from.size_bytes());
    } else {
      detail::staged_copy(devices_, device, words.data(), from.data(), from.size_bytes(), cudaMemcpyHostToDevice);
    }
    return detail::corpus_builder{items}.finish(std::move(words), true);
  }

  device_ref devices_;
  std::vector<replica> replicas_;
  std::vector<count_t> complexities_;
};

}  // namespace hyperlz::gpu
