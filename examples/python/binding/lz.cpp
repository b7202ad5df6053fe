// Complexities, matrices, neighbors and trees.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <hyperlz/io/newick.hpp>
#include <hyperlz/learn/neighbor_joining.hpp>
#include <hyperlz/lz/complexity.hpp>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/neighbor_table.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>

#include "call.hpp"
#include "items.hpp"
#include "module.hpp"

namespace hyperlz::python {
namespace {

std::shared_ptr<const host_items> hold(const nb::tuple& sides) { return std::make_shared<const host_items>(sides); }

distance_name distance_from(nb::handle name) {
  return choice_from<distance_name>(name, "distance", distance_spellings);
}

/// Whether they are all dense vectors of one type of symbol.
bool are_ready(const nb::list& arrays) {
  PyArrayObject* first = nullptr;
  return std::all_of(arrays.begin(), arrays.end(), [&](nb::handle item) {
    PyArrayObject* array = as_array(item);
    if (first == nullptr) first = array;
    return array != nullptr && PyArray_DESCR(array) == PyArray_DESCR(first) && PyArray_NDIM(array) == 1 &&
           PyArray_IS_C_CONTIGUOUS(array) && (PyArray_ISINTEGER(array) || PyArray_ISBOOL(array)) &&
           PyArray_ITEMSIZE(array) <= 4;
  });
}

/// NumPy's default integers as bytes, in one pass, or None if some are larger.
nb::object as_bytes(const host_vector<std::int64_t>& values) {
  auto bytes = matrix<std::uint8_t>::for_overwrite(1, values.size());
  const bool fits = [&] {
    const nb::gil_scoped_release others_may_run;
    return detail::call_tuned([&] { return detail::narrow_to_bytes(span_of(values), bytes.values().data()); });
  }();
  return fits ? to_numpy(std::move(bytes)) : nb::none();
}

nb::object complexities(const call_options& options, const nb::tuple& sides) {
  const auto items = hold(sides);
  return to_numpy(call(options, items->indexing_seconds(),
                       [items](job& on) { return on.worker().complexities(items->rows(), on.options()); }));
}

nb::object alphabet_sizes(const call_options& options, const nb::tuple& sides) {
  const auto items = hold(sides);
  return to_numpy(call(options, items->indexing_seconds(), [items](job& on) {
    std::vector<std::int64_t> sizes(items->row_count());
    on.host().run(sizes.size(), [&](std::size_t item, std::size_t /*lane*/) {
      sizes[item] = std::visit([&](const auto& list) { return static_cast<std::int64_t>(alphabet_size(list[item])); },
                               items->rows());
    });
    return sizes;
  }));
}

nb::object normalize(const host_vector<std::int64_t>& counts, const host_vector<std::int64_t>& lengths,
                     const host_vector<std::int64_t>& alphabets) {
  std::vector<double> values(counts.size());
  for (std::size_t item = 0; item < values.size(); ++item) {
    values[item] = normalized_complexity(static_cast<count_t>(counts(item)), static_cast<std::size_t>(lengths(item)),
                                         static_cast<std::size_t>(alphabets(item)));
  }
  return to_numpy(std::move(values));
}

nb::object boundaries(const call_options& options, const nb::tuple& sides) {
  const auto items = hold(sides);
  return to_numpy(call(options, items->indexing_seconds(), [items](job& /*on*/) {
    return std::visit([](const auto& list) { return phrase_boundaries(list.front()); }, items->rows());
  }));
}

template <matrix_value Value>
nb::object matrix_of(const call_options& options, const nb::tuple& sides, const any_distance& formula) {
  const auto items = hold(sides);
  return to_numpy(call(options, items->pair_seconds(), [items, formula](job& on) {
    return detail::make_matrix<Value>({}, items->row_count(), items->column_count(), on.options(),
                                      [&](const block_sink<Value>& sink, const run_options& run) {
                                        on.worker().measure({&items->rows(), items->columns(), formula, sink}, run);
                                      });
  }));
}

nb::tuple neighbors(const call_options& options, const nb::tuple& sides, nb::handle distance, std::size_t count) {
  const auto items = hold(sides);
  neighbor_table found =
      call(options, items->pair_seconds(), [items, count, formula = distance_from(distance)](job& on) {
        neighbor_table table{items->row_count(), items->column_count(), count, items->columns() == nullptr};
        const auto take = [&](const tile& place, matrix_view<const double> block) {
          table.take(on.host(), place, block);
        };
        on.worker().measure({&items->rows(), items->columns(), formula, block_sink<double>{.take = take}},
                            on.options());
        return table;
      });
  return nb::make_tuple(to_numpy(std::move(found.distances)), to_numpy(std::move(found.indexes)));
}

/// Any pairs may have to be measured, so these get a thread of their own as soon as a matrix would.
nb::tuple pairs_within(const call_options& options, const nb::tuple& sides, double within, nb::handle distance) {
  const auto items = hold(sides);
  const std::vector<near_pair> pairs =
      call(options, items->pair_seconds(), [items, near = nearness{within, distance_from(distance)}](job& on) {
        return detail::collect_pairs({}, [&](const pair_sink& sink) {
          on.worker().find_pairs(items->rows(), items->columns(), near, sink, on.options());
        });
      });
  auto indexes = matrix<std::uint32_t>::for_overwrite(pairs.size(), 2);
  std::vector<double> distances(pairs.size());
  for (std::size_t at = 0; at < pairs.size(); ++at)
    std::tie(indexes(at, 0), indexes(at, 1), distances[at]) =
        std::tuple{pairs[at].first, pairs[at].second, pairs[at].distance};
  return nb::make_tuple(to_numpy(std::move(indexes)), to_numpy(std::move(distances)));
}

nb::object deduplicate(const call_options& options, const nb::tuple& sides, double within, nb::handle distance) {
  const auto items = hold(sides);
  return to_numpy(
      call(options, items->pair_seconds(), [items, near = nearness{within, distance_from(distance)}](job& on) {
        return on.worker().deduplicate(items->rows(), near, on.options());
      }));
}

nb::str newick(const call_options& options, const host_matrix& distances, nb::handle names) {
  return to_text(
      call(options, 1e-7 * static_cast<double>(distances.size()), [distances, leaves = strings_from(names)](job& on) {
        return io::to_newick(neighbor_joining(on.host(), matrix<double>{view_of<const double>(distances)}), leaves);
      }));
}

/// For each side, its symbols on a GPU and their offsets.
using tensor_sides = std::vector<std::pair<any_array, host_vector<std::int64_t>>>;

std::vector<device_items> views_of(const tensor_sides& sides) {
  std::vector<device_items> views;
  for (const auto& [symbols, offsets] : sides) views.push_back({symbols.data(), symbols.itemsize(), span_of(offsets)});
  return views;
}

void complexities_on_gpu(const call_options& options, const tensor_sides& sides, const nb::ndarray<>& out) {
  call(options, 0, [sides, out](job& on) {
    on.gpu().complexities(views_of(sides).front(), static_cast<count_t*>(out.data()), on.options());
  });
}

void matrix_on_gpu(const call_options& options, const tensor_sides& sides, nb::handle distance,
                   const nb::ndarray<>& out) {
  call(options, 0, [sides, out, formula = distance_from(distance)](job& on) {
    const device_result memory = out.dtype() == nb::dtype<double>()  ? device_result{view_of<double>(out)}
                                 : out.dtype() == nb::dtype<float>() ? device_result{view_of<float>(out)}
                                                                     : device_result{view_of<count_t>(out)};
    on.gpu().measure(views_of(sides), formula, memory, on.options());
  });
}

void neighbors_on_gpu(const call_options& options, const tensor_sides& sides, nb::handle distance,
                      const nb::ndarray<>& distances, const nb::ndarray<>& indexes) {
  call(options, 0, [sides, distances, indexes, formula = distance_from(distance)](job& on) {
    on.gpu().find_neighbors(views_of(sides), formula, view_of<double>(distances),
                            static_cast<std::uint32_t*>(indexes.data()), on.options());
  });
}

}  // namespace

void bind_lz(nb::module_& module) {
  module.def("are_ready", are_ready);
  module.def("as_bytes", as_bytes);
  module.def("complexities", complexities);
  module.def("alphabet_sizes", alphabet_sizes);
  module.def("normalize", normalize);
  module.def("boundaries", boundaries);
  module.def("pair_counts", [](const call_options& options, const nb::tuple& sides) {
    return matrix_of<count_t>(options, sides, joint_complexity{});
  });
  module.def("distances", [](const call_options& options, const nb::tuple& sides, nb::handle distance, bool is_single) {
    return (is_single ? matrix_of<float> : matrix_of<double>)(options, sides, distance_from(distance));
  });
  module.def("neighbors", neighbors);
  module.def("pairs_within", pairs_within);
  module.def("deduplicate", deduplicate);
  module.def("newick", newick);
  module.def("complexities_on_gpu", complexities_on_gpu);
  module.def("matrix_on_gpu", matrix_on_gpu);
  module.def("neighbors_on_gpu", neighbors_on_gpu);
}

}  // namespace hyperlz::python
