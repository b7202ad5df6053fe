#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/lz/detail/matrix/matrix_backend.hpp>
#include <hyperlz/lz/detail/matrix/tiling.hpp>
#include <vector>

namespace hyperlz::detail {

/// Gives a lane room for a tile's counts in its device's memory, or null.
using device_room = std::function<count_t*(std::size_t lane, std::size_t size)>;

/// Deals the tiles of a rectangle of pairs to the lanes of an executor, and to its ranks.
class tile_scheduler {
 public:
  tile_scheduler(const matrix_backend& backend, progress_meter& meter)
      : backend_{&backend},
        meter_{&meter},
        lanes_{backend.peers().least(backend.lanes.lanes()) * backend.peers().size()},
        buffers_(backend.lanes.lanes()) {}

  [[nodiscard]] std::size_t all_lanes() const { return lanes_; }

  /// A rank with no `sink` only counts for the others.
  void deal(const packed_corpus& items, const any_index& index, const tile& whole, const tile_sink& sink,
            const device_room& room) {
    const std::vector<planned_tile> tiles =
        plan_tiles(items, whole, index.preferred_tiles(whole), lanes_,
                   backend_->device_memory ? matrix_tuning::device_tiles : matrix_tuning::host_tiles);
    if (backend_->peers().size() > 1) return backend_->deal_among_ranks(backend_->lanes, tiles, index, sink, *meter_);
    backend_->lanes.run(tiles.size(), [&, this](std::size_t task, std::size_t lane) {
      const planned_tile& next = tiles[task];
      count_t* memory = backend_->takes_device_memory ? room(lane, next.pairs.pairs()) : nullptr;
      const matrix_view<count_t> counts = next.view(memory != nullptr ? memory : host_room(lane, next.pairs.pairs()));
      index.count(next.pairs, counts, lane);
      sink(next.pairs, counts, lane);
      meter_->advance(next.work);
    });
  }

 private:
  count_t* host_room(std::size_t lane, std::size_t size) {
    if (backend_->staging) return reinterpret_cast<count_t*>(backend_->staging(lane, size * sizeof(count_t)).data());
    buffers_[lane].resize(size);
    return buffers_[lane].data();
  }

  const matrix_backend* backend_;
  progress_meter* meter_;
  std::size_t lanes_;
  std::vector<buffer<count_t>> buffers_;
};

}  // namespace hyperlz::detail
