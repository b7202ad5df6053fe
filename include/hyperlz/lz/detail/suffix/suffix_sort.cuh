#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/functional>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/suffix/item_batch.cuh>
#include <utility>

// Prefix doubling over a whole batch: one radix sort by item and first symbols, then rounds that sort only
// the suffixes still tied, by their own rank and the rank of what follows the part that ties.
namespace hyperlz::detail {

/// The suffixes of one round. Entry i is for rank `slots[i]`, or for rank i where there are no slots.
struct tied_suffixes {
  std::uint64_t* keys;
  std::uint32_t* positions;
  const std::uint32_t* slots;
  std::uint32_t count;

  [[nodiscard]] __device__ std::uint32_t slot(std::uint32_t at) const { return slots != nullptr ? slots[at] : at; }
  [[nodiscard]] __device__ bool starts_group(std::uint32_t at) const {
    return at == 0 || at == count || keys[at] != keys[at - 1];
  }
};

struct write_first_keys {
  using index_type = std::uint32_t;
  item_batch batch;
  tied_suffixes tied;
  std::uint32_t symbol_bits;

  __device__ void operator()(std::uint32_t position) const {
    const std::uint32_t item = batch.item_at(position);
    const std::uint64_t window = batch.items[item].text.window(position - batch.offsets[item]);
    tied.keys[position] = (std::uint64_t{item} << 1 << (symbol_bits - 1)) | (window >> (64 - symbol_bits));
    tied.positions[position] = position;
  }
};

struct write_doubled_keys {
  using index_type = std::uint32_t;
  item_batch batch;
  tied_suffixes tied;
  const std::uint32_t* sorted;
  const std::uint32_t* ranks;
  std::uint32_t depth;
  std::uint32_t follower_bits;

  __device__ void operator()(std::uint32_t at) const {
    const std::uint32_t position = sorted[tied.slots[at]];
    const std::uint32_t item = batch.item_at(tied.slots[at]);
    const std::uint32_t length = batch.offsets[item + 1] - position;
    // A suffix that ends within the tied part is a prefix of the others, and the shortest comes first.
    const std::uint32_t follower =
        length <= depth ? length - 1 : batch.longest + ranks[position + depth] - batch.offsets[item];
    tied.keys[at] = (std::uint64_t{ranks[position]} << follower_bits) | follower;
    tied.positions[at] = position;
  }
};

struct slot_of {
  tied_suffixes tied;
  __device__ std::uint32_t operator()(std::uint32_t at) const { return tied.slot(at); }
};

struct slot_if_group_start {
  tied_suffixes tied;
  __device__ std::uint32_t operator()(std::uint32_t at) const { return tied.starts_group(at) ? tied.slot(at) : 0; }
};

struct is_still_tied {
  tied_suffixes tied;
  __device__ bool operator()(std::uint32_t at) const { return !tied.starts_group(at) || !tied.starts_group(at + 1); }
};

struct record_round {
  using index_type = std::uint32_t;
  tied_suffixes tied;
  const std::uint32_t* group_starts;
  std::uint32_t* sorted;
  std::uint32_t* ranks;

  __device__ void operator()(std::uint32_t at) const {
    sorted[tied.slot(at)] = tied.positions[at];
    ranks[tied.positions[at]] = group_starts[at];
  }
};

/// Writes the batch's positions to `sorted` in the order of their suffixes. Takes 36 bytes a symbol.
template <std::same_as<item_batch> Batch>
void sort_suffixes(const gpu::stream& queue, const Batch& batch, std::uint32_t* sorted) {
  const std::size_t size = batch.symbols;
  const gpu::device_buffer<std::uint64_t> key_memory{queue, 2 * size};
  const gpu::device_buffer<std::uint32_t> position_memory{queue, 2 * size};
  const gpu::device_buffer<std::uint32_t> slot_memory{queue, 2 * size};
  const gpu::device_buffer<std::uint32_t> ranks{queue, size};
  const gpu::device_buffer<std::uint32_t> tie_count{queue, 1};
  cub::DoubleBuffer<std::uint64_t> keys{key_memory.data(), key_memory.data() + size};
  cub::DoubleBuffer<std::uint32_t> positions{position_memory.data(), position_memory.data() + size};
  std::uint32_t* next_slots = slot_memory.data();
  std::uint32_t* spare_slots = slot_memory.data() + size;
  const auto each = [](auto function) {
    return thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>{0}, function);
  };

  const std::uint32_t item_bits = bits_for(batch.count - 1);
  const std::uint32_t follower_bits = bits_for(2 * std::size_t{batch.longest} - 1);
  std::uint32_t depth = batch.format.symbols_in(64 - item_bits);
  std::uint32_t key_bits = item_bits + depth * batch.format.bits();
  tied_suffixes tied{keys.Current(), positions.Current(), nullptr, batch.symbols};
  gpu::for_each(queue, size, write_first_keys{batch, tied, key_bits - item_bits});
  while (true) {
    gpu::run_cub(queue, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, positions, tied.count, 0, static_cast<int>(key_bits),
                                             queue.handle);
    });
    tied.keys = keys.Current();
    tied.positions = positions.Current();
    gpu::run_cub(queue, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceSelect::Flagged(scratch, bytes, each(slot_of{tied}), each(is_still_tied{tied}), next_slots,
                                        tie_count.data(), tied.count, queue.handle);
    });
    gpu::run_cub(queue, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveScan(scratch, bytes, each(slot_if_group_start{tied}), positions.Alternate(),
                                            cuda::maximum<>{}, tied.count, queue.handle);
    });
    gpu::for_each(queue, tied.count, record_round{tied, positions.Alternate(), sorted, ranks.data()});
    tied.count = tie_count.to_host().front();
    if (tied.count == 0) return;

    tied.slots = next_slots;
    std::swap(next_slots, spare_slots);
    gpu::for_each(queue, tied.count, write_doubled_keys{batch, tied, sorted, ranks.data(), depth, follower_bits});
    key_bits = bits_for(size - 1) + follower_bits;
    depth *= 2;
  }
}

}  // namespace hyperlz::detail
