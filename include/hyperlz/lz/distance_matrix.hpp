#pragma once

#include <concepts>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/detail/matrix_job.hpp>
#include <hyperlz/lz/detail/matrix_writer.hpp>
#include <hyperlz/lz/distances.hpp>
#include <string>

// Entry (i, j) is for X = row item i and Y = column item j. Results are exact: the same for every searcher,
// executor and number of lanes. All of these throw `limit_error` for an item past `max_sequence_length`, and
// `cancelled` if the progress callback returns false.
namespace hyperlz {

/// Items that can be the columns to `Rows`.
template <class Columns, class Rows>
concept comparable_range = sequence_range<Columns> && std::same_as<symbol_of<Columns>, symbol_of<Rows>>;

namespace detail {

template <executor Executor, matrix_value Value, distance Distance, searcher<Executor> Searcher>
void fill_matrix(Executor& exec, const matrix_job& job, matrix_view<Value> out, const Distance& measure,
                 const Searcher& search, const progress_callback& on_progress) {
  const tile& pairs = job.pairs();
  if (out.rows() != pairs.rows.size() || out.columns() != pairs.columns.size() || out.stride() < out.columns()) {
    throw input_error{"the result is " + std::to_string(pairs.rows.size()) + " by " +
                      std::to_string(pairs.columns.size()) + ", but the storage given is " +
                      std::to_string(out.rows()) + " by " + std::to_string(out.columns()) + " with a stride of " +
                      std::to_string(out.stride())};
  }
  const matrix_writer writer{job, out, measure};
  writer.finish(host_of(exec), job.run(exec, search, writer.passes(), on_progress));
}

}  // namespace detail

/// Writes the distances between all pairs of `items` to `out`, in host memory. After an exception its
/// entries are unspecified.
template <executor Executor, sequence_range Items, matrix_value Value, distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
void distance_matrix_into(Executor&& exec, const Items& items, matrix_view<Value> out, const Distance& measure = {},
                          const Searcher& search = {}, const progress_callback& on_progress = {}) {
  detail::fill_matrix(exec, detail::matrix_job{exec, items}, out, measure, search, on_progress);
}

/// Writes the distance from each of `rows` to each of `columns` to `out`.
template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns, matrix_value Value,
          distance Distance = lzd, searcher<Executor> Searcher = automatic>
void distance_matrix_into(Executor&& exec, const Rows& rows, const Columns& columns, matrix_view<Value> out,
                          const Distance& measure = {}, const Searcher& search = {},
                          const progress_callback& on_progress = {}) {
  detail::fill_matrix(exec, detail::matrix_job{exec, rows, columns}, out, measure, search, on_progress);
}

/// The distances between all pairs of `items`.
template <matrix_value Value = float, executor Executor, sequence_range Items, distance Distance = lzd,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<Value> distance_matrix(Executor&& exec, const Items& items, const Distance& measure = {},
                                            const Searcher& search = {}, const progress_callback& on_progress = {}) {
  auto result = matrix<Value>::for_overwrite(std::ranges::size(items), std::ranges::size(items));
  distance_matrix_into(exec, items, result.view(), measure, search, on_progress);
  return result;
}

/// The distance from each of `rows` to each of `columns`.
template <matrix_value Value = float, executor Executor, sequence_range Rows, comparable_range<Rows> Columns,
          distance Distance = lzd, searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<Value> distance_matrix(Executor&& exec, const Rows& rows, const Columns& columns,
                                            const Distance& measure = {}, const Searcher& search = {},
                                            const progress_callback& on_progress = {}) {
  auto result = matrix<Value>::for_overwrite(std::ranges::size(rows), std::ranges::size(columns));
  distance_matrix_into(exec, rows, columns, result.view(), measure, search, on_progress);
  return result;
}

/// c(XY) for all pairs of `items`.
template <executor Executor, sequence_range Items, searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<count_t> pair_counts(Executor&& exec, const Items& items, const Searcher& search = {},
                                          const progress_callback& on_progress = {}) {
  return distance_matrix<count_t>(exec, items, joint_complexity{}, search, on_progress);
}

/// c(XY) for each X of `rows` and Y of `columns`.
template <executor Executor, sequence_range Rows, comparable_range<Rows> Columns,
          searcher<Executor> Searcher = automatic>
[[nodiscard]] matrix<count_t> pair_counts(Executor&& exec, const Rows& rows, const Columns& columns,
                                          const Searcher& search = {}, const progress_callback& on_progress = {}) {
  return distance_matrix<count_t>(exec, rows, columns, joint_complexity{}, search, on_progress);
}

}  // namespace hyperlz
