#pragma once

#include <cstddef>
#include <hyperlz/exec/device_matrix.cuh>
#include <hyperlz/lz/detail/matrix/device_combiner.cuh>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/searchers.cuh>
#include <hyperlz/lz/sequences.cuh>

// The calls of distance_matrix.hpp for items or results in the memory of an executor's first device. A result there
// has its distance applied there.
//
// Each call first waits for the caller's stream: the default one, or that of `gpu::on_stream`. It returns when its
// results are complete, so any stream may then read them.
namespace hyperlz {

namespace gpu {

/// A distance whose call operator is `__device__`, with or without `__host__`. It is copied to the device as bytes.
/// A concept cannot ask where a function runs, so the kernel's compiler reports one that is for the host alone.
template <class T>
concept distance = hyperlz::distance<T> || (std::copy_constructible<T> && requires { &T::operator(); });

}  // namespace gpu

/// Items in host or device memory.
template <class T>
concept any_sequence_range = gpu::sequence_range<T> || sequence_range<T>;

template <class Columns, class Rows>
concept any_comparable_range = gpu::comparable_range<Columns, Rows> || comparable_range<Columns, Rows>;

namespace detail {

/// Calls `run(backend, rows, columns)` with the types left out. The columns are the rows again if they are null.
template <class Executor, class Searcher, class Rows, class Columns, class Run>
void with_lists(Executor& exec, const Searcher& search, const Rows& rows, const Columns* columns, const Run& run) {
  const gpu::device_ref& devices = exec;
  devices.peers().together([&] {
    const item_list others = columns != nullptr ? list_on(devices, *columns) : item_list{};
    run(matrix_backend{exec, search}, list_on(devices, rows), columns != nullptr ? &others : nullptr);
  });
}

/// The sink's views are of device memory. `held` is what the result takes of the executor's.
template <class Executor, class Rows, class Columns, class Value, class Distance, class Searcher>
void run_on_device(Executor& exec, const Rows& rows, const Columns* columns, const block_sink<Value>& sink,
                   std::size_t held, const Distance& measure, const Searcher& search, const run_options& options) {
  with_lists(exec, search, rows, columns, [&](matrix_backend backend, const item_list& down, const item_list* across) {
    const gpu::device_ref& devices = exec;
    if (sink.storage.data() != nullptr) devices.queue(0).require_reach(sink.storage.data(), "the distances");
    backend.device_memory = left_of(devices.memory_limit(), held);
    device_combiner<Value, Distance> combiner{devices, sink, measure};
    run_matrix(backend, down, across, combiner, options);
  });
}

template <class Value, class Executor, class Rows, class Columns, class Distance, class Searcher>
gpu::device_matrix<Value> make_device_matrix(Executor& exec, const Rows& rows, const Columns* columns,
                                             const Distance& measure, const Searcher& search,
                                             const run_options& options) {
  gpu::device_matrix<Value> result;
  peers_of(exec).together([&] {
    result = {exec, rows.size(), columns != nullptr ? columns->size() : rows.size()};
    run_on_device(exec, rows, columns, block_sink<Value>{.storage = result.view().raw()}, result.size() * sizeof(Value),
                  measure, search, options);
  });
  return result;
}

}  // namespace detail

/// Hands the distances between items on the device to a sink on the host, a block at a time.
template <device_executor Executor, gpu::sequence_range Items, matrix_value Value, distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
void distance_blocks(Executor&& exec, const Items& items, const block_sink<Value>& sink, const Distance& measure = {},
                     const Searcher& search = {}, const run_options& options = {}) {
  detail::with_lists(exec, search, items, static_cast<const Items*>(nullptr),
                     [&](const auto&... job) { detail::run_to_host(job..., sink, measure, options); });
}

template <device_executor Executor, gpu::sequence_range Rows, gpu::comparable_range<Rows> Columns, matrix_value Value,
          distance Distance = lzd, searcher<Executor> Searcher = automatic>
void distance_blocks(Executor&& exec, const Rows& rows, const Columns& columns, const block_sink<Value>& sink,
                     const Distance& measure = {}, const Searcher& search = {}, const run_options& options = {}) {
  detail::with_lists(exec, search, rows, &columns,
                     [&](const auto&... job) { detail::run_to_host(job..., sink, measure, options); });
}

/// Writes the distances between all pairs of `items`, which may be on the host, to device memory.
template <device_executor Executor, any_sequence_range Items, matrix_value Value, gpu::distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
void distance_matrix_into(Executor&& exec, const Items& items, gpu::device_view<Value> out,
                          const Distance& measure = {}, const Searcher& search = {}, const run_options& options = {}) {
  detail::run_on_device(exec, items, static_cast<const Items*>(nullptr), block_sink<Value>{.storage = out.raw()}, 0,
                        measure, search, options);
}

template <device_executor Executor, any_sequence_range Rows, any_comparable_range<Rows> Columns, matrix_value Value,
          gpu::distance Distance = lzd, searcher<Executor> Searcher = automatic>
void distance_matrix_into(Executor&& exec, const Rows& rows, const Columns& columns, gpu::device_view<Value> out,
                          const Distance& measure = {}, const Searcher& search = {}, const run_options& options = {}) {
  detail::run_on_device(exec, rows, &columns, block_sink<Value>{.storage = out.raw()}, 0, measure, search, options);
}

template <matrix_value Value = float, device_executor Executor, gpu::sequence_range Items, gpu::distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::device_matrix<Value> distance_matrix(Executor&& exec, const Items& items,
                                                        const Distance& measure = {}, const Searcher& search = {},
                                                        const run_options& options = {}) {
  return detail::make_device_matrix<Value>(exec, items, static_cast<const Items*>(nullptr), measure, search, options);
}

template <matrix_value Value = float, device_executor Executor, gpu::sequence_range Rows,
          gpu::comparable_range<Rows> Columns, gpu::distance Distance = lzd, searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::device_matrix<Value> distance_matrix(Executor&& exec, const Rows& rows, const Columns& columns,
                                                        const Distance& measure = {}, const Searcher& search = {},
                                                        const run_options& options = {}) {
  return detail::make_device_matrix<Value>(exec, rows, &columns, measure, search, options);
}

template <device_executor Executor, gpu::sequence_range Items, searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::device_matrix<count_t> pair_counts(Executor&& exec, const Items& items, const Searcher& search = {},
                                                      const run_options& options = {}) {
  return distance_matrix<count_t>(exec, items, joint_complexity{}, search, options);
}

template <device_executor Executor, gpu::sequence_range Rows, gpu::comparable_range<Rows> Columns,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] gpu::device_matrix<count_t> pair_counts(Executor&& exec, const Rows& rows, const Columns& columns,
                                                      const Searcher& search = {}, const run_options& options = {}) {
  return distance_matrix<count_t>(exec, rows, columns, joint_complexity{}, search, options);
}

}  // namespace hyperlz
