#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/core/team.hpp>
#include <hyperlz/lz/detail/tiling.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Takes a tile's counts. Lanes call it at the same time.
using tile_sink = std::function<void(const tile&, matrix_view<const count_t>)>;

/// Segments of items that are indexed together, in the order that searchers see: one segment after another,
/// each from longest to shortest.
class matrix_job {
 public:
  template <executor Executor, symbol Symbol>
  matrix_job(Executor& exec, const std::vector<std::span<const std::span<const Symbol>>>& segments)
      : items_{exec, longest_first(segments)} {}

  [[nodiscard]] const packed_corpus& items() const { return items_; }
  [[nodiscard]] item_range segment(std::size_t number) const { return {starts_[number], starts_[number + 1]}; }

  /// Where each item was in its segment.
  [[nodiscard]] std::span<const std::size_t> places() const { return places_; }

 private:
  template <symbol Symbol>
  std::vector<std::span<const Symbol>> longest_first(
      const std::vector<std::span<const std::span<const Symbol>>>& segments) {
    std::vector<std::span<const Symbol>> sorted;
    for (const auto& part : segments) {
      std::vector<std::size_t> order(part.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, std::greater{}, [&](std::size_t item) { return part[item].size(); });
      for (const std::size_t item : order) sorted.push_back(part[item]);
      places_.insert(places_.end(), order.begin(), order.end());
      starts_.push_back(sorted.size());
    }
    return sorted;
  }

  std::vector<std::size_t> starts_{0};  // these two are filled while items_ is made
  std::vector<std::size_t> places_;
  packed_corpus items_;
};

/// Deals the tiles of a rectangle of pairs to the lanes of an executor, and to the ranks of its team.
template <executor Executor>
class tile_dealer {
 public:
  using counter = std::function<void(const tile&, matrix_view<count_t>, std::size_t lane)>;

  tile_dealer(Executor& exec, progress_meter& meter)
      : exec_{&exec},
        meter_{&meter},
        peers_{team_of(exec)},
        lanes_{peers_.least(exec.lanes()) * peers_.size()},
        buffers_(exec.lanes()) {}

  [[nodiscard]] std::size_t all_lanes() const { return lanes_; }

  void deal(const packed_corpus& items, const tile& whole, const counter& count, const tile_sink& sink) {
    const std::vector<planned_tile> tiles =
        plan_tiles(items, whole, lanes_, device_executor<Executor> ? device_tile_limits : host_tile_limits);
    if (peers_.size() > 1) return deal_to_ranks(tiles, count, sink);
    exec_->run(tiles.size(), [&](std::size_t task, std::size_t lane) {
      count_t* counts = lane_memory(lane, tiles[task].pairs.pairs());
      count(tiles[task].pairs, view_of(tiles[task], counts), lane);
      finish(tiles[task], counts, sink);
    });
  }

 private:
  /// Tiles that the ranks take in turn, which evens out the work, listed rank by rank with room for their counts.
  struct tile_round {
    std::vector<const planned_tile*> tiles;
    std::vector<std::size_t> offsets;  ///< Of each tile in `counts`
    std::vector<std::size_t> starts;   ///< Of each rank in `tiles`
    buffer<count_t> counts;

    void assign(std::span<const planned_tile> part, std::size_t ranks) {
      tiles.clear();
      offsets = starts = {0};
      for (std::size_t rank = 0; rank < ranks; ++rank) {
        for (std::size_t at = rank; at < part.size(); at += ranks)
          offsets.push_back(offsets.back() + tiles.emplace_back(&part[at])->pairs.pairs());
        starts.push_back(tiles.size());
      }
      counts.resize(offsets.back());
    }

    count_t* counts_of(std::size_t at) { return &counts[offsets[at]]; }
  };

  /// The lanes count one round while the calling thread, which alone may reach the team, exchanges the one before.
  void deal_to_ranks(std::span<const planned_tile> tiles, const counter& count, const tile_sink& sink) {
    const std::size_t per_round = lanes_ * (device_executor<Executor> ? 2 : 32);
    const auto count_my_share = [&] {
      const std::size_t first = counting_.starts[peers_.rank()];
      exec_->run(counting_.starts[peers_.rank() + 1] - first, [&](std::size_t task, std::size_t lane) {
        const planned_tile& planned = *counting_.tiles[first + task];
        count(planned.pairs, view_of(planned, counting_.counts_of(first + task)), lane);
      });
    };
    counted_.tiles.clear();
    while (!tiles.empty() || !counted_.tiles.empty()) {
      counting_.assign(tiles.first(std::min(per_round, tiles.size())), peers_.size());
      tiles = tiles.subspan(counting_.tiles.size());
      std::future<void> my_share = std::async(std::launch::async, count_my_share);
      if (!counted_.tiles.empty()) {
        peers_.exchange(counted_.counts.data(),
                        [&](std::size_t rank) { return counted_.offsets[counted_.starts[rank]]; });
      }
      my_share.get();
      host_of(*exec_).run(counted_.tiles.size(), [&](std::size_t at, std::size_t /*lane*/) {
        finish(*counted_.tiles[at], counted_.counts_of(at), sink);
      });
      std::swap(counting_, counted_);
    }
  }

  void finish(const planned_tile& planned, const count_t* counts, const tile_sink& sink) {
    sink(planned.pairs, view_of(planned, counts));
    meter_->advance(planned.work);
  }

  template <class Count>
  static matrix_view<Count> view_of(const planned_tile& planned, Count* counts) {
    return {counts, planned.pairs.rows.size(), planned.pairs.columns.size()};
  }

  count_t* lane_memory(std::size_t lane, std::size_t size) {
    if constexpr (device_executor<Executor>) {
      return reinterpret_cast<count_t*>(exec_->staging(lane, size * sizeof(count_t)).data());
    } else {
      buffers_[lane].resize(size);
      return buffers_[lane].data();
    }
  }

  Executor* exec_;
  progress_meter* meter_;
  team peers_;
  std::size_t lanes_;
  std::vector<buffer<count_t>> buffers_;
  tile_round counting_;
  tile_round counted_;
};

}  // namespace hyperlz::detail
