#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <filesystem>
#include <hyperlz/io/archive.hpp>
#include <hyperlz/io/nucleotides.hpp>
#include <hyperlz/io/output_file.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/learn/model_file.hpp>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// The order of the fields below is the format. A change to it needs a new version, and a reader for the old.
namespace hyperlz {

namespace detail {

/// A distance of the user's own cannot be stored, so a model keeps its values for a few pairs, and knows it by those.
inline std::vector<double> signature_of(const any_distance& measure) {
  return {measure({40, 50, 70, 72, 200, 300}), measure({500, 20, 512, 509, 4000, 90}),
          measure({1000, 1000, 1001, 1001, 8000, 8000})};
}

inline bool has_signature(const any_distance& measure, std::span<const double> signature) {
  return std::ranges::equal(signature_of(measure), signature, [](double a, double b) {
    return !(std::abs(a - b) > 1e-9 * (std::abs(a) + std::abs(b))) && std::isnan(a) == std::isnan(b);
  });
}

struct other_distance {};

inline bool is_consistent(const symbolizer& view) {
  const learned_alphabet& alphabet = view.alphabet;
  const window_shape& shape = alphabet.shape;
  return std::max({shape.dilation, shape.stride, shape.stretch}) <= view.limit.usual &&
         view.limit.usual <= max_sequence_length && shape.taps != 0 && shape.taps <= view.options.order &&
         shape.dilation != 0 && shape.stride != 0 && !shape.channels.empty() &&
         std::ranges::max(shape.channels) < view.edges.size() && shape.offsets.size() == shape.channels.size() &&
         shape.scales.size() == shape.channels.size() && alphabet.centres.rows() == view.options.bins &&
         alphabet.centres.columns() == shape.taps * shape.channels.size();
}

inline bool is_consistent(const dataset& items) {
  return items.labels.size() == items.size() &&
         (items.has_series() ? items.signals.size() : items.sequences.size()) == items.size() &&
         items.kind <= (items.has_series() ? sequence_kind::bytes : sequence_kind::nucleotides) &&
         std::ranges::all_of(items.table.columns, [&](auto column) { return column < items.table.width; });
}

}  // namespace detail

namespace io {

template <class T, class Plain>
concept maybe_const = std::same_as<std::remove_const_t<T>, Plain>;

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<shared_series> auto& value) {
  series samples = value;
  file(samples);
  if constexpr (Reads) value = std::move(samples);
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<symbolizer_options> auto& value) {
  file(value.scheme, value.bins, value.block, value.differences, value.order, value.delay);
  if (file.version >= 2) file(value.points, value.segments);
  if (file.version >= 3) file(value.lengths, value.number, value.span, value.norm, value.channels, value.seed);
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<symbolizer> auto& value) {
  file(value.options, value.edges);
  if (file.version >= 2) file(value.weight);
  if constexpr (Reads) value.splits_ties = false;
  if (file.version >= 3) {
    auto& [shape, softening, centres] = value.alphabet;
    file(value.splits_ties, value.limit.usual, value.limit.longest, value.limit.stretches, shape.taps, shape.dilation,
         shape.stride, shape.stretch, shape.channels, shape.offsets, shape.scales, softening, centres);
  }
  file.require(value.limit.longest == 0 || value.limit.usual <= value.limit.longest);
  file.require(value.options.scheme != symbol_scheme::learned || detail::is_consistent(value));
  file.require(value.weight >= 0 && value.weight <= 1);
  value.options.check(value.edges.size());
  file.require(value.options.scheme != symbol_scheme::paper ||
               std::ranges::all_of(value.edges, [](const auto& edges) { return edges.size() == 2; }));
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<read_options> auto& value) {
  file(value.format, value.label, value.columns, value.separator, value.has_header, value.window, value.step,
       value.keep_remainder, value.missing, value.fasta_by_file, value.both_strands);
  // Before version 3, letters stood as written and a class's rows were joined.
  if constexpr (Reads) value.as_written = value.join_runs = true;
  if (file.version >= 3)
    file(value.as_written, value.characters, value.join_runs, value.axes, value.group, value.field);
  file.require(value.format <= item_format::jsonl);
}

/// A distance of the user's own must be in `value` before it is read.
template <bool Reads>
void fields(archive<Reads>& file, maybe_const<any_distance> auto& value) {
  constexpr distance_name own{255};
  distance_name name = value.name().value_or(own);
  file(name);
  if (name != own || file.version < 3) {
    file.require(name <= distance_name::containment);
    if constexpr (Reads) value = name;
    return;
  }
  std::vector<double> signature = Reads ? std::vector<double>{} : detail::signature_of(value);
  file(signature);
  if (Reads && !detail::has_signature(value, signature)) throw detail::other_distance{};
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<classifier> auto& value) {
  auto& [items, symbolizers, rule] = value;
  file(items.sequences, items.signals, items.names, items.labels, items.channels, symbolizers);
  file(rule.options.kind, rule.options.distance, rule.options.views, rule.options.neighbors, rule.options.weight,
       rule.options.landmarks, rule.options.seed);
  file(rule.references, rule.ridge.weights, rule.ridge.offsets, rule.training_rows);
  if (file.version >= 3)
    file(items.kind, items.has_records, items.table.width, items.table.columns, items.table.is_by_row,
         rule.ridge.sharpness);
  if constexpr (Reads) rule.classes = class_index{items.labels};

  const std::size_t size = items.size();
  const std::size_t references = rule.references.size();
  file.require(detail::is_consistent(items));
  std::size_t longest = 1;
  for (const shared_series& signal : items.signals) longest = std::max(longest, signal.rows());
  file.require(std::ranges::all_of(symbolizers, [&](const symbolizer& view) { return view.limit.usual <= longest; }));
  file.require(references != 0 && references <= size && std::ranges::max(rule.references) < size &&
               rule.options.neighbors != 0);
  file.require(rule.options.kind <= classifier_kind::knn_rows);
  file.require(rule.options.kind != classifier_kind::ridge ||
               (rule.ridge.weights.rows() == references && rule.ridge.weights.columns() == rule.classes.size() &&
                rule.ridge.offsets.size() == rule.classes.size()));
  file.require(rule.options.kind != classifier_kind::knn_rows ||
               (rule.training_rows.rows() == size && rule.training_rows.columns() == references));
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<model> auto& value) {
  file(value.trained, value.reading);
  if (file.version >= 3) file(value.label_type);
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<embedder> auto& value) {
  auto& [items, symbolizers, measure, scaling] = value;
  file(items.sequences, items.signals, items.names, items.labels, items.channels, items.kind, items.has_records);
  file(symbolizers, measure, scaling.weights, scaling.offsets);
  file.require(detail::is_consistent(items) && items.size() != 0 && scaling.weights.rows() == items.size() &&
               scaling.weights.columns() == scaling.offsets.size());
}

}  // namespace io

namespace detail {

/// `measure` is the distance in `loaded`.
template <class Loaded>
void read_with_distance(std::string bytes, const std::string& name, const io::archive_kind& kind, Loaded& loaded,
                        any_distance& measure, const std::optional<any_distance>& own) {
  if (own) measure = *own;
  try {
    io::from_archive(std::move(bytes), name, kind, loaded);
    if (own && !has_signature(*own, signature_of(measure))) throw other_distance{};
  } catch (const other_distance&) {
    throw input_error{name + ": the " + std::string{kind.noun} + " was trained with " +
                      (own ? "another distance" : "a distance of its maker's own, which must be given to load it")};
  }
}

inline model read_model(std::string bytes, const std::string& name, const std::optional<any_distance>& own) {
  model loaded;
  read_with_distance(std::move(bytes), name, model_kind, loaded, loaded.trained.rule.options.distance, own);
  dataset& training = loaded.trained.training;
  // Older versions tell only by this that their items have both strands.
  if (loaded.reading.both_strands && io::are_nucleotides(training.sequences)) {
    training.kind = sequence_kind::nucleotides;
    training.has_records = true;
  }
  return loaded;
}

}  // namespace detail

HYPERLZ_IMPL std::string to_bytes(const model& saved) { return io::to_archive(model_kind, saved); }
HYPERLZ_IMPL std::string to_bytes(const embedder& saved) { return io::to_archive(embedder_kind, saved); }

HYPERLZ_IMPL model model_from_bytes(std::string bytes, const std::optional<any_distance>& own) {
  return detail::read_model(std::move(bytes), "the bytes given", own);
}

HYPERLZ_IMPL embedder embedder_from_bytes(std::string bytes, const std::optional<any_distance>& own) {
  embedder loaded;
  detail::read_with_distance(std::move(bytes), "the bytes given", embedder_kind, loaded, loaded.distance, own);
  return loaded;
}

HYPERLZ_IMPL void save_model(const std::filesystem::path& path, const model& saved) {
  io::output_file file{path, saved.trained.training.permissions};
  file.write(to_bytes(saved));
  file.commit();
}

HYPERLZ_IMPL model load_model(const std::filesystem::path& path, const std::optional<any_distance>& own) {
  model loaded = detail::read_model(io::read_archive(path, model_kind), path.string(), own);
  loaded.trained.training.permissions =
      std::filesystem::status(path == "-" ? "/dev/stdin" : path).permissions() | std::filesystem::perms::owner_all;
  return loaded;
}

}  // namespace hyperlz
