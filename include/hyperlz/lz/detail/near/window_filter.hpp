#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/near/distinct_items.hpp>
#include <hyperlz/lz/detail/near/near_tuning.hpp>
#include <hyperlz/lz/detail/near/window_hashes.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

// If m of Y's novel windows of length q are not in X, then c(XY) − c(X) ≥ m − q. docs/algorithms.md has the proof.
namespace hyperlz::detail {

/// Calls `visit(item, lane)` for each of `items`, in runs that are worth a task.
template <std::invocable<std::size_t, std::size_t> Visit>
void each_of(const executor_ref& exec, std::size_t items, const Visit& visit) {
  const std::size_t run = std::clamp<std::size_t>(items / (64 * exec.lanes()), 1, 256);
  exec.run(divide_up(items, run), [&](std::size_t task, std::size_t lane) {
    for (std::size_t item = task * run; item < std::min(items, (task + 1) * run); ++item) visit(item, lane);
  });
}

/// Roughly how often each window occurs. It only steers the choice of windows, so lanes may lose each other's counts.
class window_counts {
 public:
  window_counts(const executor_ref& exec, const distinct_items& all, std::span<const std::uint32_t> among,
                const window_hasher& hasher, std::size_t most_bytes) {
    std::size_t symbols = 0;
    for (const std::uint32_t item : among) symbols += all.length(item);
    const std::size_t counted = std::min({symbols, near_tuning::most_counted_symbols, most_bytes / 2}) | 255U;
    const std::size_t stride = std::max<std::size_t>(1, symbols / counted);
    shift_ = 64 - static_cast<unsigned>(std::bit_width(counted - 1));
    counts_.assign(std::size_t{1} << (64 - shift_), 0);
    each_of(exec, divide_up(among.size(), stride), [&, this](std::size_t at, std::size_t /*lane*/) {
      hasher.each_block(
          all.list.items[among[at * stride]], [this](std::size_t /*first*/, std::span<const std::uint64_t> hashes) {
            for (const std::uint64_t hash : hashes) __builtin_prefetch(&counts_[hash >> shift_]);
            for (const std::uint64_t hash : hashes) {
              const std::atomic_ref count{counts_[hash >> shift_]};
              count.store(static_cast<std::uint8_t>(std::min(count.load(std::memory_order_relaxed) + 1, 255)),
                          std::memory_order_relaxed);
            }
          });
    });
  }

  /// Leaves the `least` rarest, and up to `most` if those are no more than twice as common as the typical one.
  void keep_rarest(std::vector<std::uint64_t>& hashes, std::size_t least, std::size_t most) const {
    std::array<std::size_t, 257> below{};
    for (const std::uint64_t hash : hashes) __builtin_prefetch(&counts_[hash >> shift_]);
    for (const std::uint64_t hash : hashes) ++below[counts_[hash >> shift_] + 1U];
    std::partial_sum(below.begin(), below.end(), below.begin());
    const auto typical = static_cast<std::size_t>(std::ranges::lower_bound(below, least * 3 / 4) - below.begin());
    const std::size_t wanted = std::clamp(below[std::min<std::size_t>(2 * typical + 1, 256)], least, most);
    std::erase_if(hashes, [&, this](std::uint64_t hash) { return below[counts_[hash >> shift_]]++ >= wanted; });
  }

 private:
  unsigned shift_;
  buffer<std::uint8_t> counts_;
};

/// Some items' rarest windows, by their hashes. An item that holds too few of a Y's cannot be near it.
class window_filter {
 public:
  static constexpr std::size_t bytes_a_window = 28;  ///< While it is built

  /// `windows` has those of each of `items`, of which another must hold `needed`.
  window_filter(const executor_ref& exec, std::vector<std::uint32_t> items,
                std::vector<std::vector<std::uint64_t>> windows, std::vector<std::uint32_t> needed)
      : items_{std::move(items)}, needed_{std::move(needed)}, scratch_(exec.lanes()) {
    std::size_t total = 0;
    for (const auto& own : windows) total += own.size();
    shift_ = 65 - static_cast<unsigned>(std::bit_width(total | 63U));
    starts_.assign((std::size_t{1} << (64 - shift_)) + 1, 0);
    marks_.assign(starts_.size(), 0);
    entries_.resize(total);
    const auto each_window = [&, this](const auto& visit) {
      each_of(exec, windows.size(), [&, this](std::size_t place, std::size_t /*lane*/) {
        for (const std::uint64_t hash : windows[place]) __builtin_prefetch(&starts_[hash >> shift_]);
        for (const std::uint64_t hash : windows[place]) visit(hash, std::atomic_ref{starts_[hash >> shift_]}, place);
      });
    };
    each_window([this](std::uint64_t hash, auto start, std::size_t /*place*/) {
      start.fetch_add(1, std::memory_order_relaxed);
      std::atomic_ref{marks_[hash >> shift_]}.fetch_or(mark_of(hash), std::memory_order_relaxed);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    each_window([this](std::uint64_t hash, auto start, std::size_t place) {
      entries_[start.fetch_sub(1, std::memory_order_relaxed) - 1] = {static_cast<std::uint32_t>(hash),
                                                                     static_cast<std::uint32_t>(place)};
    });
  }

  [[nodiscard]] std::span<const std::uint32_t> items() const { return items_; }

  /// Calls `visit(y, spare)` for each item whose windows `x` holds enough of, and `spare` more. Returns the entries
  /// that it looked at.
  template <std::invocable<std::uint32_t, std::size_t> Visit>
  std::size_t each_match(const item_view& x, const window_hasher& hasher, std::size_t lane, const Visit& visit) {
    auto& [hits, held, touched] = scratch_[lane];
    held.resize(items_.size());
    hits.clear();
    hasher.each_block(x, [&, this](std::size_t /*first*/, std::span<const std::uint64_t> hashes) {
      for (const std::uint64_t hash : hashes) __builtin_prefetch(&marks_[hash >> shift_]);
      std::size_t count = hits.size();
      hits.resize(count + hashes.size());
      for (const std::uint64_t hash : hashes) {
        hits[count] = hash;
        count += (~marks_[hash >> shift_] & mark_of(hash)) == 0 ? 1U : 0U;
      }
      hits.resize(count);
    });
    drop_repeats(hits, scratch_[lane].touched);
    std::size_t looked_at = 0;
    constexpr std::size_t ahead = 16;
    for (std::size_t at = 0; at < hits.size(); ++at) {
      if (at + 2 * ahead < hits.size()) __builtin_prefetch(&starts_[hits[at + 2 * ahead] >> shift_]);
      // A bucket often ends in another cache line.
      for (std::size_t end = 0; end < 2 && at + ahead < hits.size(); ++end)
        __builtin_prefetch(entries_.data() + starts_[(hits[at + ahead] >> shift_) + end]);
      const std::size_t bucket = hits[at] >> shift_;
      looked_at += starts_[bucket + 1] - starts_[bucket];
      for (const entry each : std::span{entries_}.subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket])) {
        if (each.low_bits == static_cast<std::uint32_t>(hits[at]) && held[each.place]++ == 0)
          touched.push_back(each.place);
      }
    }
    for (const std::uint32_t place : touched) {
      if (const std::uint32_t count = std::exchange(held[place], 0); count >= needed_[place])
        visit(items_[place], count - needed_[place]);
    }
    return looked_at;
  }

 private:
  struct entry {
    std::uint32_t low_bits;
    std::uint32_t place;
  };

  struct alignas(64) scratch {
    buffer<std::uint64_t> hits;
    std::vector<std::uint32_t> held;
    std::vector<std::uint32_t> touched;
  };

  /// Two bits of a bucket's mark, which spare most windows a look at its entries.
  static std::uint16_t mark_of(std::uint64_t hash) {
    return static_cast<std::uint16_t>(1U << (hash >> 20 & 15) | 1U << (hash >> 24 & 15));
  }

  /// Most of them: one that stays is only counted twice. `places` is scratch, and is left empty.
  static void drop_repeats(buffer<std::uint64_t>& hashes, std::vector<std::uint32_t>& places) {
    const auto bits = static_cast<unsigned>(std::bit_width(hashes.size())) + 1;
    places.assign(std::size_t{1} << bits, 0);
    std::uint32_t count = 0;
    for (const std::uint64_t hash : hashes) {
      std::uint32_t& last = places[hash >> (64 - bits)];
      if (last < count && hashes[last] == hash) continue;
      hashes[last = count++] = hash;
    }
    hashes.resize(count);
    places.clear();
  }

  std::vector<std::uint32_t> items_;
  std::vector<std::uint32_t> needed_;
  unsigned shift_;
  buffer<std::uint32_t> starts_;
  buffer<std::uint16_t> marks_;
  buffer<entry> entries_;
  std::vector<scratch> scratch_;
};

}  // namespace hyperlz::detail
