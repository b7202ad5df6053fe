#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <hyperlz/lz/sequences.cuh>
#include <span>
#include <utility>
#include <vector>

// Packs items that are already in device memory. Any renaming of the symbols gives the same counts, so they are
// numbered as a hash table first meets them.
namespace hyperlz::detail {

/// Items cut into tasks, one a thread.
struct item_tasks {
  struct entry {
    item_view item;
    std::size_t first_task;
  };

  const entry* entries;
  std::size_t count;
  std::size_t symbol_bytes;

  [[nodiscard]] __device__ entry owner_of(std::size_t task) const {
    return entries[partition_index(std::size_t{0}, count - 1,
                                   [&, this](std::size_t at) { return entries[at + 1].first_task <= task; })];
  }

  [[nodiscard]] __device__ std::uint32_t symbol(const item_view& item, std::size_t at) const {
    if (symbol_bytes == 1) return reinterpret_cast<const std::uint8_t*>(item.symbols)[at];
    if (symbol_bytes == 2) return reinterpret_cast<const std::uint16_t*>(item.symbols)[at];
    return reinterpret_cast<const std::uint32_t*>(item.symbols)[at];
  }
};

/// Open addressing. A key is its symbol plus 1, and 0 is an empty slot.
struct symbol_table {
  using word = unsigned long long;  // NOLINT(*-runtime-int): the type that atomicCAS takes

  word* keys;  ///< The number of symbols follows them
  std::uint32_t* ranks;
  std::uint32_t bits;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t slots() const { return std::size_t{1} << bits; }
  [[nodiscard]] __device__ std::size_t first_slot(word key) const { return key * 0x9e3779b97f4a7c15U >> (64 - bits); }

  /// It gives up once the table is more than half full.
  __device__ void insert(std::uint32_t symbol) const {
    const word key = word{symbol} + 1;
    for (std::size_t slot = first_slot(key);; slot = (slot + 1) & (slots() - 1)) {
      word found = keys[slot];
      if (found == 0) found = atomicCAS(keys + slot, 0, key);
      if (found == 0) ranks[slot] = static_cast<std::uint32_t>(atomicAdd(keys + slots(), 1));
      if (found == 0 || found == key || *static_cast<volatile word*>(keys + slots()) > slots() / 2) return;
    }
  }

  [[nodiscard]] __device__ std::uint32_t rank_of(std::uint32_t symbol) const {
    const word key = word{symbol} + 1;
    std::size_t slot = first_slot(key);
    while (keys[slot] != key) slot = (slot + 1) & (slots() - 1);
    return ranks[slot];
  }
};

struct insert_symbols {
  using index_type = std::size_t;
  static constexpr std::size_t symbols_a_task = 32;
  item_tasks tasks;
  symbol_table table;

  __device__ void operator()(std::size_t task) const {
    const item_tasks::entry owner = tasks.owner_of(task);
    const std::size_t first = (task - owner.first_task) * symbols_a_task;
    for (std::size_t at = first; at < lesser(owner.item.length, first + symbols_a_task); ++at)
      table.insert(tasks.symbol(owner.item, at));
  }
};

struct write_packed_words {
  using index_type = std::size_t;
  item_tasks tasks;
  symbol_table table;
  std::uint32_t bits;
  std::uint64_t* words;

  __device__ void operator()(std::size_t task) const {
    const item_tasks::entry owner = tasks.owner_of(task);
    const std::size_t end_bit = (task - owner.first_task + 1) * 64;
    std::uint64_t word = 0;
    for (std::size_t at = (end_bit - 64) / bits; at < owner.item.length && at * bits < end_bit; ++at) {
      const std::uint64_t rank = table.rank_of(tasks.symbol(owner.item, at));
      const std::size_t field_end = (at + 1) * bits;
      word |= field_end <= end_bit ? rank << (end_bit - field_end) : rank >> (field_end - end_bit);
    }
    words[task] = word;
  }
};

/// The symbols that occur in some items. `Stream` is `gpu::stream`; a template compiles its kernels only when used.
template <class Stream>
class device_alphabet {
 public:
  device_alphabet(const Stream& queue, std::span<const item_view> items, std::size_t symbol_bytes)
      : queue_{queue}, items_{items}, symbol_bytes_{symbol_bytes} {
    std::vector<item_tasks::entry> entries;
    std::size_t tasks = 0;
    for (const item_view& item : items) {
      entries.push_back({item, tasks});
      tasks += divide_up(item.size(), insert_symbols::symbols_a_task);
    }
    const gpu::device_buffer<item_tasks::entry> on_device{queue, entries};
    for (table_.bits = 12;; table_.bits += 3) {
      keys_ = {queue, table_.slots() + 1};
      ranks_ = {queue, table_.slots()};
      keys_.fill_bytes(0);
      table_.keys = keys_.data();
      table_.ranks = ranks_.data();
      gpu::for_each(queue, tasks, insert_symbols{{on_device.data(), entries.size(), symbol_bytes}, table_});
      keys_.copy_to(std::span{&size_, 1}, table_.slots());
      if (size_ <= table_.slots() / 2) return;
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] packed_corpus pack(bool on_host) const {
    corpus_builder layout{items_, size_};
    std::vector<item_tasks::entry> entries;
    for (const item_view& item : items_) entries.push_back({item, layout.first_word(entries.size())});
    const gpu::device_buffer<item_tasks::entry> on_device{queue_, entries};
    gpu::device_buffer<std::uint64_t> words{queue_, layout.word_count()};
    gpu::for_each(queue_, words.size(),
                  write_packed_words{
                      {on_device.data(), entries.size(), symbol_bytes_}, table_, layout.format().bits(), words.data()});
    queue_.wait();
    return on_host ? std::move(layout).finish(words.to_host(), false)
                   : std::move(layout).finish(std::move(words), true);
  }

 private:
  Stream queue_;
  std::span<const item_view> items_;
  std::size_t symbol_bytes_;
  gpu::device_buffer<symbol_table::word> keys_;
  gpu::device_buffer<std::uint32_t> ranks_;
  symbol_table table_{};
  symbol_table::word size_ = 0;
};

template <class Stream>
item_packer make_device_packer(const Stream& queue, std::size_t symbol_bytes) {
  return {symbol_bytes,
          [=](const executor_ref& /*host*/, std::span<const item_view> items, bool on_host) {
            return device_alphabet<Stream>{queue, items, symbol_bytes}.pack(on_host);
          },
          [=](const executor_ref& /*host*/, std::span<const item_view> items) {
            return device_alphabet<Stream>{queue, items, symbol_bytes}.size();
          },
          [=](const item_view& item) {
            std::vector<std::byte> bytes(item.size() * symbol_bytes);
            queue.copy(bytes.data(), item.symbols, bytes.size());
            queue.wait();
            return bytes;
          }};
}

}  // namespace hyperlz::detail
