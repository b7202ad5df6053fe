#pragma once

#include <hyperlz/exec/serial.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/lz/distance_matrix.hpp>
#include <memory>
#include <variant>

namespace hyperlz {

namespace detail {

/// `exec` is a pointer to the executor.
template <class Pointer, class Searcher>
measurer::filler filler_on(Pointer exec, Searcher search) {
  return [exec, search](const sequence_list& rows, const sequence_list* columns, const any_distance& formula,
                        matrix_view<float> out) {
    std::visit(
        [&]<class List>(const List& list) {
          columns != nullptr ? distance_matrix_into(*exec, list, std::get<List>(*columns), out, formula, search)
                             : distance_matrix_into(*exec, list, out, formula, search);
        },
        rows);
  };
}

template <class Searcher = automatic>
measurer::filler filler_alone() {
  return filler_on(std::make_shared<serial>(), Searcher{});
}

}  // namespace detail

/// Distances on an executor, which must outlive the result. With the default searcher, small views of series are
/// measured side by side on the host.
template <executor Executor, searcher<Executor> Searcher = automatic>
measurer measurer_on(Executor& exec, Searcher search = {}) {
  measurer made{detail::filler_on(&exec, search), detail::host_of(exec)};
  if constexpr (std::same_as<Searcher, automatic>) {
    if (detail::peers_of(exec).size() == 1) made.fill_alone = detail::filler_alone<Searcher>();
  }
  return made;
}

}  // namespace hyperlz
