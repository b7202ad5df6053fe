#pragma once

#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/lz/distance_matrix.hpp>
#include <variant>

namespace hyperlz {

/// Distances on an executor, which must outlive the result.
template <executor Executor, searcher<Executor> Searcher = automatic>
measurer measurer_on(Executor& exec, Searcher search = {}) {
  const auto fill = [&exec, search](const sequence_list& rows, const sequence_list* columns,
                                    const any_distance& formula, matrix_view<float> out) {
    std::visit(
        [&]<class List>(const List& list) {
          columns != nullptr ? distance_matrix_into(exec, list, std::get<List>(*columns), out, formula, search)
                             : distance_matrix_into(exec, list, out, formula, search);
        },
        rows);
  };
  return {fill, detail::host_of(exec)};
}

}  // namespace hyperlz
