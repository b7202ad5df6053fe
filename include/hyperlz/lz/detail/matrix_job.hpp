#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/lz/detail/tiling.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// The items of one matrix in the order that searchers see: rows, then columns unless they are the same,
/// each from longest to shortest.
class matrix_job {
 public:
  /// Takes a tile's counts, with c(S) for all the job's items. Lanes call it at the same time.
  using tile_sink = std::function<void(const tile&, matrix_view<const count_t>, std::span<const count_t>)>;

  /// All the pairs of `whole`, and what to do with them.
  struct pass {
    tile whole;
    tile_sink sink;
  };

  template <executor Executor, sequence_range Items>
  matrix_job(Executor& exec, const Items& items)
      : pairs_{{0, std::ranges::size(items)}, {0, std::ranges::size(items)}},
        items_{host_of(exec), longest_first(spans_of(items), {})} {}

  template <executor Executor, sequence_range Rows, sequence_range Columns>
  matrix_job(Executor& exec, const Rows& rows, const Columns& columns)
      : pairs_{{0, std::ranges::size(rows)},
               {std::ranges::size(rows), std::ranges::size(rows) + std::ranges::size(columns)}},
        items_{host_of(exec), longest_first(spans_of(rows), spans_of(columns))} {}

  [[nodiscard]] const tile& pairs() const { return pairs_; }
  [[nodiscard]] bool is_square() const { return pairs_.columns.begin == 0; }

  /// The row or column of the caller's matrix that each item is.
  [[nodiscard]] std::span<const std::size_t> places() const { return places_; }

  /// Indexes the items and runs the passes one after another. Returns c(S) for each item.
  template <executor Executor, searcher<Executor> Searcher>
  std::vector<count_t> run(Executor& exec, const Searcher& search, std::span<const pass> passes,
                           const progress_callback& on_progress) const {
    std::vector<std::vector<planned_tile>> plans;
    std::uint64_t work = 0;
    for (const pass& each : passes) {
      plans.push_back(plan_tiles(items_, each.whole, exec.lanes(),
                                 device_executor<Executor> ? device_tile_limits : host_tile_limits));
      for (const planned_tile& planned : plans.back()) work += planned.work;
    }
    progress_meter meter{on_progress, work};
    if (work == 0) return {};

    const auto index = search.index(exec, items_);
    const auto& complexities = index.complexities();
    std::vector<buffer<count_t>> buffers(exec.lanes());
    for (std::size_t number = 0; number < passes.size(); ++number) {
      exec.run(plans[number].size(), [&](std::size_t task, std::size_t lane) {
        const planned_tile& planned = plans[number][task];
        const matrix_view counts{lane_memory(exec, lane, buffers[lane], planned.pairs.pairs()),
                                 planned.pairs.rows.size(), planned.pairs.columns.size()};
        index.count(planned.pairs, counts, lane);
        passes[number].sink(planned.pairs, counts, complexities);
        meter.advance(planned.work);
      });
    }
    return {complexities.begin(), complexities.end()};
  }

 private:
  template <symbol Symbol>
  std::vector<std::span<const Symbol>> longest_first(const std::vector<std::span<const Symbol>>& rows,
                                                     const std::vector<std::span<const Symbol>>& columns) {
    std::vector<std::span<const Symbol>> sorted;
    for (const auto* side : {&rows, &columns}) {
      std::vector<std::size_t> order(side->size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, std::greater{}, [&](std::size_t item) { return (*side)[item].size(); });
      for (const std::size_t item : order) sorted.push_back((*side)[item]);
      places_.insert(places_.end(), order.begin(), order.end());
    }
    return sorted;
  }

  template <executor Executor>
  static count_t* lane_memory([[maybe_unused]] Executor& exec, [[maybe_unused]] std::size_t lane,
                              [[maybe_unused]] buffer<count_t>& own, std::size_t size) {
    if constexpr (device_executor<Executor>) {
      return reinterpret_cast<count_t*>(exec.staging(lane, size * sizeof(count_t)).data());
    } else {
      own.resize(size);
      return own.data();
    }
  }

  tile pairs_;
  std::vector<std::size_t> places_;  // filled while items_ is made
  packed_corpus items_;
};

}  // namespace hyperlz::detail
