#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/core/team.hpp>
#include <hyperlz/lz/detail/tiling.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <numeric>
#include <span>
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
    const auto finish = [&](const planned_tile& planned, const count_t* counts) {
      sink(planned.pairs, view_of(planned, counts));
      meter_->advance(planned.work);
    };
    if (peers_.size() == 1) {
      exec_->run(tiles.size(), [&](std::size_t task, std::size_t lane) {
        count_t* counts = lane_memory(lane, tiles[task].pairs.pairs());
        count(tiles[task].pairs, view_of(tiles[task], counts), lane);
        finish(tiles[task], counts);
      });
      return;
    }
    // Each rank takes its turn at the tiles of a round, which evens out the work, and then all see all counts.
    const std::size_t per_round = lanes_ * (device_executor<Executor> ? 2 : 32);
    for (std::size_t first = 0; first < tiles.size(); first += per_round) {
      std::vector<const planned_tile*> round;
      std::vector<std::size_t> offsets{0};
      std::vector<std::size_t> starts{0};
      for (std::size_t rank = 0; rank < peers_.size(); ++rank) {
        for (std::size_t at = first + rank; at < std::min(tiles.size(), first + per_round); at += peers_.size()) {
          offsets.push_back(offsets.back() + round.emplace_back(&tiles[at])->pairs.pairs());
        }
        starts.push_back(round.size());
      }
      shared_.resize(offsets.back());
      exec_->run(starts[peers_.rank() + 1] - starts[peers_.rank()], [&](std::size_t task, std::size_t lane) {
        const std::size_t at = starts[peers_.rank()] + task;
        count(round[at]->pairs, view_of(*round[at], &shared_[offsets[at]]), lane);
      });
      peers_.exchange(shared_.data(), [&](std::size_t rank) { return offsets[starts[rank]]; });
      host_of(*exec_).run(round.size(),
                          [&](std::size_t at, std::size_t /*lane*/) { finish(*round[at], &shared_[offsets[at]]); });
    }
  }

 private:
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
  buffer<count_t> shared_;
};

}  // namespace hyperlz::detail
