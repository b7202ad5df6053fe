#pragma once

#include <hyperlz/lz/detail/matrix/block_driver.hpp>
#include <hyperlz/lz/detail/matrix/host_combiner.hpp>
#include <hyperlz/lz/distance_matrix.hpp>

namespace hyperlz::detail {

HYPERLZ_IMPL void run_matrix(const matrix_backend& backend, const item_list& rows, const item_list* columns,
                             block_combiner& combiner, const run_options& options) {
  const combiner_needs needs = combiner.needs(columns == nullptr);
  backend.peers().require_same("items", [&](digest& sum) {
    sum.add_all(columns == nullptr, needs.reads_yx, needs.is_on_device);
    rows.add_to(sum);
    if (columns != nullptr) columns->add_to(sum);
  });
  combiner.check_storage(rows.items.size(), (columns != nullptr ? *columns : rows).items.size(),
                         backend.peers().any(!needs.is_empty));
  block_driver{backend, rows, columns, combiner, options}.run();
}

template <class Value>
void run_to_host(const matrix_backend& backend, const item_list& rows, const item_list* columns,
                 const block_sink<Value>& sink, const any_distance& measure, const run_options& options) {
  host_combiner<Value> combiner{backend.host, sink, measure};
  run_matrix(backend, rows, columns, combiner, options);
}

}  // namespace hyperlz::detail
