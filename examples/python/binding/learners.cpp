// The classifier and the embedder.

#include <nanobind/stl/shared_ptr.h>

#include <hyperlz/io/conform.hpp>
#include <hyperlz/io/nucleotides.hpp>
#include <hyperlz/learn/model_file.hpp>

#include "datasets.hpp"
#include "engine/cost.hpp"
#include "module.hpp"
#include "series.hpp"

namespace hyperlz::python {
namespace {

template <class Options>
Options learner_options_from(const nb::dict& given) {
  Options options;
  options.distance = choice_from<distance_name>(given["distance"], "distance", distance_spellings);
  options.seed = number_from<std::uint64_t>(given["seed"], "random_state");
  if (!given["n_landmarks"].is_none())
    options.landmarks = number_from<std::size_t>(given["n_landmarks"], "n_landmarks");
  if (const nb::handle views = given["views"]; !views.is_none()) {
    if (!nb::isinstance<nb::list>(views) || nb::len(views) == 0) refuse("views", "a list of dicts", views);
    options.views.clear();
    for (const nb::handle view : views) options.views.push_back(symbol_options_from(view));
  }
  return options;
}

/// The size of a learner's job: some items against up to `references` known ones, in each view.
struct workload {
  double pairs;
  double seconds;

  workload(const dataset& items, const dataset& known, std::size_t references, std::size_t views) {
    const double share = std::min(1.0, static_cast<double>(references != 0 ? references : automatic_landmarks) /
                                           static_cast<double>(known.size()));
    const double repeats = share * static_cast<double>(known.has_series() ? views : 1);
    pairs = repeats * static_cast<double>(items.size() * known.size());
    // The algebra may take longer than the distances.
    seconds = 2 * brief + repeats * runtime::pair_seconds(items, known);
  }
};

/// New items, made as the known ones were.
dataset like(const dataset& known, nb::handle cases, bool as_written = false) {
  dataset items = dataset_from(cases);
  if (items.has_series() != known.has_series())
    throw input_error{known.has_series() ? "X holds texts, but the training items were series"
                                         : "X holds series, but the training items were texts"};
  if (!items.has_series() && items.kind != sequence_kind::nucleotides) {
    items.kind = known.kind;
    for (std::size_t item = 0; item < items.size() && items.kind == sequence_kind::nucleotides; ++item)
      io::take_both_strands(items.sequences[item], "item " + items.names[item], as_written);
  }
  io::conform(items, known, "X");
  return items;
}

model train(const call_options& options, nb::handle cases, nb::handle labels, std::string label_type,
            const nb::dict& settings) {
  auto wanted = learner_options_from<classifier_options>(settings);
  wanted.kind = choice_from<classifier_kind>(settings["method"], "method", classifier_spellings);
  wanted.weight = choice_from<vote_weight>(settings["weights"], "weights", vote_spellings);
  wanted.neighbors = number_from<std::size_t>(settings["n_neighbors"], "n_neighbors");
  dataset items = dataset_from(cases);
  items.labels = strings_from(labels);
  items.has_targets = false;
  const nb::object earlier = cases.attr("model");
  io::read_options reading = read_options_from(
      cases.attr("options"),
      earlier.is_none() ? io::read_options{} : nb::cast<const model&>(earlier).reading_for_new_files());
  reading.characters = items.kind == sequence_kind::characters;
  const workload size{items, items, wanted.landmarks, wanted.views.size()};
  return {call(options, size.seconds,
               [items = std::move(items), wanted, size](job& on) mutable {
                 return classifier::fit(on.distances(size.pairs), std::move(items), wanted);
               }),
          std::move(reading), std::move(label_type)};
}

nb::object distances_to_training(std::shared_ptr<const model> self, const call_options& options, nb::handle cases) {
  const classifier& trained = self->trained;
  dataset items = like(trained.training, cases, self->reading.as_written);
  const workload size{items, trained.training, trained.training.size(), trained.symbolizers.size()};
  return to_numpy(call(options, size.seconds, [self, items = std::move(items), size](job& on) {
    return self->trained.distances(on.distances(size.pairs), items);
  }));
}

nb::object score_items(std::shared_ptr<const model> self, const call_options& options, nb::handle cases,
                       bool as_probabilities) {
  const classifier& trained = self->trained;
  dataset items = like(trained.training, cases, self->reading.as_written);
  const workload size{items, trained.training, trained.rule.references.size(), trained.symbolizers.size()};
  return to_numpy(call(options, size.seconds, [self, items = std::move(items), size, as_probabilities](job& on) {
    matrix<double> scores = self->trained.scores(on.distances(size.pairs), items);
    return as_probabilities ? self->trained.rule.probabilities(std::move(scores)) : std::move(scores);
  }));
}

/// The arguments of `LZClassifier` that train such a model.
nb::dict settings_of(const model& self) {
  const classifier_options& options = self.trained.rule.options;
  nb::list views;
  for (const symbolizer_options& view : options.views) views.append(to_dict(view));
  nb::dict settings;
  settings["method"] = classifier_spellings[std::to_underlying(options.kind)];
  settings["distance"] = distance_spellings[std::to_underlying(options.distance.name().value())];
  settings["n_neighbors"] = options.neighbors;
  settings["weights"] = vote_spellings[std::to_underlying(options.weight)];
  settings["random_state"] = options.seed;
  if (options.landmarks != 0) settings["n_landmarks"] = options.landmarks;
  if (options.views != classifier_views()) settings["views"] = views;
  return settings;
}

nb::object points_to_numpy(matrix<double> points, bool normalizes) {
  return to_numpy(normalizes ? directions_of(std::move(points)) : std::move(points));
}

nb::tuple fit_embedder(const call_options& options, nb::handle cases, const nb::dict& settings, bool normalizes) {
  auto wanted = learner_options_from<embedding_options>(settings);
  wanted.dimensions = number_from<std::size_t>(settings["n_components"], "n_components");
  dataset items = dataset_from(cases);
  const workload size{items, items, wanted.landmarks, wanted.views.size()};
  auto [fitted, points] = call(options, size.seconds, [items = std::move(items), wanted, size](job& on) {
    return embedder::fit(on.distances(size.pairs), items, wanted);
  });
  return nb::make_tuple(std::move(fitted), points_to_numpy(std::move(points), normalizes));
}

nb::object place(std::shared_ptr<const embedder> self, const call_options& options, nb::handle cases, bool normalizes) {
  dataset items = like(self->landmarks, cases);
  const workload size{items, self->landmarks, self->landmarks.size(), self->symbolizers.size()};
  return points_to_numpy(call(options, size.seconds,
                              [self, items = std::move(items), size](job& on) {
                                return self->transform(on.distances(size.pairs), items);
                              }),
                         normalizes);
}

template <class Stored>
nb::bytes pickled(const Stored& self) {
  const std::string bytes = to_bytes(self);
  return nb::bytes{bytes.data(), bytes.size()};
}

}  // namespace

void bind_learners(nb::module_& module) {
  nb::class_<model>(module, "Model")
      .def_static("train", train)
      .def_static("load", [](nb::handle path) { return load_model(bytes_from(path)); })
      .def("save", [](const model& self, nb::handle path) { save_model(bytes_from(path), self); })
      .def("scores", score_items)
      .def("distances", distances_to_training)
      .def("read",
           [](const std::shared_ptr<const model>& self, const call_options& options, nb::handle paths,
              nb::handle given) {
             return read_files(options, paths, read_options_from(given, self->reading_for_new_files()),
                               {self, &self->trained.training});
           })
      .def_prop_ro("classes", [](const model& self) { return to_texts(self.trained.rule.classes.names); })
      .def_ro("label_type", &model::label_type)
      .def_prop_ro("settings", settings_of)
      // A copy must save a file that is no more readable than the original's.
      .def("__getstate__",
           [](const model& self) {
             return nb::make_tuple(pickled(self), std::to_underlying(self.trained.training.permissions));
           })
      .def("__setstate__", [](model& self, const nb::tuple& state) {
        model loaded = model_from_bytes(bytes_from(state[0]));
        loaded.trained.training.permissions = static_cast<std::filesystem::perms>(nb::cast<unsigned>(state[1]));
        new (&self) model{std::move(loaded)};
      });
  nb::class_<embedder>(module, "Embedder")
      .def_static("fit", fit_embedder)
      .def("transform", place)
      .def("__getstate__", pickled<embedder>)
      .def("__setstate__", [](embedder& self, const nb::bytes& state) {
        new (&self) embedder{embedder_from_bytes(bytes_from(state))};
      });
}

}  // namespace hyperlz::python
