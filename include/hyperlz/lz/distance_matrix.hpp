#pragma once

#include <concepts>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/lz/any_distance.hpp>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/block_sink.hpp>
#include <hyperlz/lz/detail/matrix/matrix_backend.hpp>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <hyperlz/lz/distances.hpp>
#include <string>

// Entry (i, j) is for X = row item i and Y = column item j. Results are exact: the same for every searcher,
// executor, number of lanes and memory limit. All of these throw `limit_error` for an item past
// `max_sequence_length` or a job that cannot fit in memory, and `cancelled` if the progress callback returns false.
namespace hyperlz {

/// Items that can be the columns to `Rows`.
template <class Columns, class Rows>
concept comparable_range = sequence_range<Columns> && std::same_as<symbol_of<Columns>, symbol_of<Rows>>;

namespace detail {

class block_combiner;

// The columns are the rows again if they are null.

void run_matrix(const matrix_backend& backend, const item_list& rows, const item_list* columns,
                block_combiner& combiner, const run_options& options);

template <class Value>
void run_to_host(const matrix_backend& backend, const item_list& rows, const item_list* columns,
                 const block_sink<Value>& sink, const any_distance& measure, const run_options& options);

/// Calls `fill(sink, options)` with room for a result, and with what that leaves of the memory limit.
template <matrix_value Value, class Fill>
matrix<Value> make_matrix(const communicator& peers, std::size_t rows, std::size_t columns, run_options options,
                          const Fill& fill) {
  matrix<Value> result;
  peers.together([&] {
    const double bytes = static_cast<double>(rows) * static_cast<double>(columns) * sizeof(Value);
    const auto budget = static_cast<double>(memory_budget(options.memory, 2 * bytes));
    if (bytes >= budget) {
      throw limit_error{"a " + std::to_string(rows) + " by " + std::to_string(columns) + " matrix needs " +
                        describe_bytes(bytes) + " of memory, but only " + describe_bytes(budget) + " is allowed"};
    }
    if (options.memory != 0 || bytes > (1U << 26)) options.memory = static_cast<std::size_t>(budget - bytes);
    result = matrix<Value>::for_overwrite(rows, columns);
    fill(block_sink<Value>{.storage = result.view()}, options);
  });
  return result;
}

}  // namespace detail

/// Hands the distances between all pairs of `items` to `sink`, a block at a time.
template <executor Executor, sequence_range Items, matrix_value Value, distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
void distance_blocks(Executor&& exec, const Items& items, const block_sink<Value>& sink, const Distance& measure = {},
                     const Searcher& search = {}, const run_options& options = {}) {
  detail::peers_of(exec).together([&] {
    detail::await_caller(exec);
    detail::run_to_host({exec, search}, detail::list_of(items), nullptr, sink, measure, options);
  });
}

/// Hands the distance from each of `rows` to each of `columns` to `sink`.
template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns, matrix_value Value,
          distance Distance = lzd, searcher<Executor> Searcher = automatic>
void distance_blocks(Executor&& exec, const Rows& rows, const Columns& columns, const block_sink<Value>& sink,
                     const Distance& measure = {}, const Searcher& search = {}, const run_options& options = {}) {
  detail::peers_of(exec).together([&] {
    detail::await_caller(exec);
    const detail::item_list others = detail::list_of(columns);
    detail::run_to_host({exec, search}, detail::list_of(rows), &others, sink, measure, options);
  });
}

/// Writes the distances between all pairs of `items` to `out`, in host memory. After an exception its entries are
/// unspecified.
template <executor Executor, sequence_range Items, matrix_value Value, distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
void distance_matrix_into(Executor&& exec, const Items& items, matrix_view<Value> out, const Distance& measure = {},
                          const Searcher& search = {}, const run_options& options = {}) {
  distance_blocks(exec, items, block_sink<Value>{.storage = out}, measure, search, options);
}

/// Writes the distance from each of `rows` to each of `columns` to `out`.
template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns, matrix_value Value,
          distance Distance = lzd, searcher<Executor> Searcher = automatic>
void distance_matrix_into(Executor&& exec, const Rows& rows, const Columns& columns, matrix_view<Value> out,
                          const Distance& measure = {}, const Searcher& search = {}, const run_options& options = {}) {
  distance_blocks(exec, rows, columns, block_sink<Value>{.storage = out}, measure, search, options);
}

/// The distances between all pairs of `items`.
template <matrix_value Value = float, executor Executor, sequence_range Items, distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<Value> distance_matrix(Executor&& exec, const Items& items, const Distance& measure = {},
                                            const Searcher& search = {}, const run_options& options = {}) {
  return detail::make_matrix<Value>(
      detail::peers_of(exec), std::ranges::size(items), std::ranges::size(items), options,
      [&](const auto& sink, const run_options& rest) { distance_blocks(exec, items, sink, measure, search, rest); });
}

/// The distance from each of `rows` to each of `columns`.
template <matrix_value Value = float, executor Executor, sequence_range Rows, comparable_range<Rows> Columns,
          distance Distance = lzd, searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<Value> distance_matrix(Executor&& exec, const Rows& rows, const Columns& columns,
                                            const Distance& measure = {}, const Searcher& search = {},
                                            const run_options& options = {}) {
  return detail::make_matrix<Value>(detail::peers_of(exec), std::ranges::size(rows), std::ranges::size(columns),
                                    options, [&](const auto& sink, const run_options& rest) {
                                      distance_blocks(exec, rows, columns, sink, measure, search, rest);
                                    });
}

/// c(XY) for all pairs of `items`.
template <executor Executor, sequence_range Items, searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<count_t> pair_counts(Executor&& exec, const Items& items, const Searcher& search = {},
                                          const run_options& options = {}) {
  return distance_matrix<count_t>(exec, items, joint_complexity{}, search, options);
}

/// c(XY) for each X of `rows` and Y of `columns`.
template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<count_t> pair_counts(Executor&& exec, const Rows& rows, const Columns& columns,
                                          const Searcher& search = {}, const run_options& options = {}) {
  return distance_matrix<count_t>(exec, rows, columns, joint_complexity{}, search, options);
}

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/matrix/matrix_impl.hpp>
#endif
