#pragma once

#include <cstddef>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <hyperlz/lz/detail/matrix/rank_scheduler.hpp>
#include <hyperlz/lz/detail/matrix/tiling.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <vector>

namespace hyperlz::detail {

/// Deals the tiles of a rectangle of pairs to the lanes of an executor, and to the ranks of its communicator.
template <executor Executor>
class tile_scheduler {
 public:
  tile_scheduler(Executor& exec, progress_meter& meter)
      : exec_{&exec},
        meter_{&meter},
        peers_{peers_of(exec)},
        lanes_{peers_.least(exec.lanes()) * peers_.size()},
        buffers_(exec.lanes()) {}

  [[nodiscard]] std::size_t all_lanes() const { return lanes_; }

  /// A rank with no `sink` only counts for the others.
  template <pair_index Index>
  void deal(const packed_corpus& items, const Index& index, const tile& whole, const tile_sink& sink) {
    const std::vector<planned_tile> tiles =
        plan_tiles(items, whole, joint_part_of(index, whole), lanes_,
                   device_executor<Executor> ? device_tile_limits : host_tile_limits);
    if constexpr (has_peers<Executor>) {
      const tile_counter count = [&](const tile& pairs, matrix_view<count_t> out, std::size_t lane) {
        index.count(pairs, out, lane);
      };
      if (peers_.size() > 1) return rank_scheduler{*exec_, tiles, count, sink}.run(*meter_);
    }
    exec_->run(tiles.size(), [&, this](std::size_t task, std::size_t lane) {
      const matrix_view<count_t> counts = tiles[task].view(lane_memory(lane, tiles[task].pairs.pairs()));
      index.count(tiles[task].pairs, counts, lane);
      sink(tiles[task].pairs, counts);
      meter_->advance(tiles[task].work);
    });
  }

 private:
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
  communicator peers_;
  std::size_t lanes_;
  std::vector<buffer<count_t>> buffers_;
};

}  // namespace hyperlz::detail
