#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/detail/matrix/tiling.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <optional>
#include <span>

namespace hyperlz::detail {

void deal_to_ranks(const executor_ref& exec, std::span<const planned_tile> tiles, const any_index& index,
                   const tile_sink& sink, progress_meter& meter);

/// An executor and a searcher with their types left out. Both must outlive it.
struct matrix_backend {
  executor_ref lanes;
  executor_ref host;
  std::optional<std::size_t> device_memory;  ///< None if the lanes are on the host
  std::function<std::span<std::byte>(std::size_t lane, std::size_t bytes)> staging;
  std::function<any_index(const packed_corpus&)> index;
  std::function<index_memory(const job_size&)> memory;
  bool takes_device_memory;
  decltype(&deal_to_ranks) deal_among_ranks = nullptr;  ///< Only a program that has ranks need compile it

  template <executor Executor, searcher<Executor> Searcher>
  matrix_backend(Executor& exec, const Searcher& search)
      : lanes{exec},
        host{host_of(exec)},
        device_memory{device_memory_of(exec)},
        index{[&exec, &search](const packed_corpus& items) {
          return any_index::from([&] { return search.index(exec, items); });
        }},
        memory{[&search](const job_size& job) { return memory_of(search, job); }},
        takes_device_memory{requires { requires Searcher::takes_device_memory; }} {
    if constexpr (has_peers<Executor>) deal_among_ranks = deal_to_ranks;
    if constexpr (device_executor<Executor>)
      staging = [&exec](std::size_t lane, std::size_t bytes) { return exec.staging(lane, bytes); };
  }

  [[nodiscard]] const communicator& peers() const { return lanes.peers(); }
};

}  // namespace hyperlz::detail

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/matrix/rank_scheduler_impl.hpp>
#endif
