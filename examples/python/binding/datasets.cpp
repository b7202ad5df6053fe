#include "datasets.hpp"

#include <nanobind/stl/vector.h>

#include <cmath>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <hyperlz/io/read_points.hpp>

#include "module.hpp"
#include "numpy.hpp"
#include "series.hpp"

namespace hyperlz::python {
namespace {

/// The size of a file says little about how long it takes.
constexpr double reading_seconds = 2 * brief;

std::filesystem::path path_from(nb::handle path) { return bytes_from(path); }

nb::dict traits_of(const dataset& items) {
  nb::dict traits;
  traits["kind"] = std::to_underlying(items.kind);
  traits["has_nucleotides"] = items.kind == sequence_kind::nucleotides;
  traits["has_records"] = items.has_records;
  traits["has_targets"] = items.has_targets;
  traits["channels"] = to_texts(items.channels);
  traits["table"] = nb::make_tuple(items.table.width, items.table.columns, items.table.is_by_row);
  traits["permissions"] = std::to_underlying(items.permissions);
  return traits;
}

void take_traits(dataset& items, const nb::dict& traits) {
  const nb::tuple table{traits["table"]};
  items.kind = static_cast<sequence_kind>(nb::cast<std::uint8_t>(traits["kind"]));
  items.has_records = nb::cast<bool>(traits["has_records"]);
  items.has_targets = nb::cast<bool>(traits["has_targets"]);
  items.channels = strings_from(traits["channels"]);
  items.table = {nb::cast<std::uint64_t>(table[0]), nb::cast<std::vector<std::uint64_t>>(table[1]),
                 nb::cast<bool>(table[2])};
  items.permissions = static_cast<std::filesystem::perms>(nb::cast<unsigned>(traits["permissions"]));
}

/// Arrays of channels by instants. Windows share their samples, so the arrays cannot be written.
nb::list series_to_numpy(std::vector<shared_series> all) {
  import_numpy();
  const std::span<const shared_series> signals{all};
  const nb::capsule keeper = keep(std::move(all));
  nb::list arrays;
  for (const shared_series& signal : signals) {
    std::array shape{static_cast<npy_intp>(signal.columns()), static_cast<npy_intp>(signal.rows())};
    const nb::object array =
        nb::steal(PyArray_New(&PyArray_Type, 2, shape.data(), NPY_DOUBLE, nullptr,
                              const_cast<double*>(signal.values().data()), 0, NPY_ARRAY_FARRAY_RO, nullptr));
    if (!array.is_valid() || PyArray_SetBaseObject(as_array(array), keeper.inc_ref().ptr()) != 0)
      throw nb::python_error{};
    arrays.append(array);
  }
  return arrays;
}

nb::dict read_points(const call_options& options, nb::handle path, nb::handle given) {
  io::point_set set =
      call(options, reading_seconds, [file = path_from(path), reading = read_options_from(given)](job& /*on*/) {
        return io::read_points(file, reading);
      });
  nb::dict result;
  result["values"] = std::visit([](auto& values) { return to_numpy(std::move(values)); }, set.points);
  result["names"] = to_texts(set.names);
  result["labels"] = to_texts(set.labels);
  result["columns"] = to_texts(set.columns);
  result["notes"] = to_texts(set.notes);
  return result;
}

}  // namespace

dataset dataset_from(nb::handle cases) {
  dataset items;
  if (nb::cast<bool>(cases.attr("are_series"))) {
    const series_list given{cases.attr("parts")};
    const nb::gil_scoped_release others_may_run;
    for (const strided_series& signal : given.all) {
      items.add(signal.copy(), std::to_string(items.size()));
      if (!std::ranges::all_of(items.signals.back().values(), [](double value) { return std::isfinite(value); }))
        throw input_error{"series " + items.names.back() + " has a value that is NaN or infinite"};
    }
  } else {
    for (const nb::handle text : cases.attr("parts")) {
      if (nb::isinstance<nb::str>(text)) items.kind = sequence_kind::characters;
      items.add(bytes_from(text), std::to_string(items.size()));
    }
  }
  if (const nb::object traits = cases.attr("traits"); !traits.is_none())
    take_traits(items, nb::borrow<nb::dict>(traits));
  if (const nb::object names = cases.attr("names"); !names.is_none() && nb::len(names) == items.size())
    items.names = strings_from(names);
  return items;
}

io::read_options read_options_from(nb::handle given, io::read_options options) {
  for (const auto [key, value] : nb::borrow<nb::dict>(given)) {
    const std::string name = bytes_from(key);
    const auto set = [&]<class T>(T& field) { field = number_from<T>(value, name); };
    if (name == "format")
      options.format = choice_from<io::item_format>(value, name, io::format_spellings);
    else if (name == "label")
      options.label = bytes_from(nb::str(value));
    else if (name == "field")
      options.field = bytes_from(value);
    else if (name == "labels")
      options.label_file = path_from(value);
    else if (name == "group")
      options.group = bytes_from(nb::str(value));
    else if (name == "groups")
      options.group_file = path_from(value);
    else if (name == "columns")
      options.columns = strings_from(value);
    else if (name == "separator")
      options.separator = bytes_from(value).front();
    else if (name == "header")
      set(options.has_header.emplace());
    else if (name == "window")
      set(options.window);
    else if (name == "step")
      set(options.step);
    else if (name == "missing")
      options.missing = choice_from<io::missing_rule>(value, name, io::missing_spellings);
    else if (name == "axes")
      options.axes = choice_from<io::axis_order>(value, name, io::axes_spellings);
    else if (name == "by_file")
      set(options.fasta_by_file);
    else if (name == "both_strands")
      set(options.both_strands);
    else if (name == "as_written")
      set(options.as_written);
    else if (name == "characters")
      set(options.characters);
    else
      throw nb::type_error(("reading has no option '" + name + "'").c_str());
  }
  if (options.step != 0 && options.window == 0) throw input_error{"step needs a window"};
  return options;
}

nb::dict read_files(const call_options& options, nb::handle paths, const io::read_options& reading,
                    std::shared_ptr<const dataset> earlier) {
  std::vector<std::filesystem::path> inputs;
  for (const nb::handle path : paths) inputs.push_back(path_from(path));
  dataset items = call(options, reading_seconds, [inputs, reading, earlier](job& on) {
    return io::read_dataset(on.host(), io::list_sources(inputs), reading, *earlier);
  });
  nb::list values = series_to_numpy(std::move(items.signals));
  for (std::string& sequence : items.sequences) {
    const std::string bytes = std::move(sequence);
    items.kind == sequence_kind::characters ? values.append(to_text(bytes))
                                            : values.append(nb::bytes{bytes.data(), bytes.size()});
  }
  std::vector<std::uint64_t> recordings;
  for (const window_place& place : items.windows) recordings.push_back(place.recording);
  nb::dict result;
  result["items"] = values;
  result["names"] = to_texts(items.names);
  result["labels"] = to_texts(items.labels);
  result["groups"] = to_texts(items.groups);
  result["origins"] = to_numpy(items.origins);
  result["recordings"] = to_numpy(std::move(recordings));
  result["notes"] = to_texts(items.notes);
  result["traits"] = traits_of(items);
  return result;
}

void bind_reading(nb::module_& module) {
  module.def(
      "read",
      [](const call_options& options, nb::handle paths, nb::handle given, nb::handle like) {
        const auto earlier = std::make_shared<dataset>(like.is_none() ? dataset{} : dataset_from(like));
        const io::read_options usual =
            like.is_none() ? io::read_options{} : io::for_new_files(read_options_from(like.attr("options")), *earlier);
        return read_files(options, paths, read_options_from(given, usual), earlier);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("read_points", read_points);
}

}  // namespace hyperlz::python
