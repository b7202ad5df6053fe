#pragma once

#include <algorithm>
#include <concepts>
#include <filesystem>
#include <hyperlz/io/archive.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <type_traits>

// The order of the fields below is the format. A change to it needs a new version, and a reader for the old.
namespace hyperlz {

inline constexpr io::archive_kind model_kind{"HLZMODEL", 2, "model"};

/// All that labelling new files needs: the classifier, and how its training files were read.
struct model {
  classifier trained;
  io::read_options reading;
};

namespace io {

template <class T, class Plain>
concept maybe_const = std::same_as<std::remove_const_t<T>, Plain>;

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<symbolizer_options> auto& value) {
  file(value.scheme, value.bins, value.block, value.differences, value.order, value.delay);
  if (file.version >= 2) file(value.points, value.segments);
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<symbolizer> auto& value) {
  file(value.options, value.edges);
  if (file.version >= 2) file(value.weight);
  file.require(value.weight >= 0 && value.weight <= 1);
  value.options.check(value.edges.size());
  file.require(value.options.scheme != symbol_scheme::paper ||
               std::ranges::all_of(value.edges, [](const auto& edges) { return edges.size() == 2; }));
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<read_options> auto& value) {
  file(value.format, value.label, value.columns, value.separator, value.has_header, value.window, value.step,
       value.keep_remainder, value.missing, value.fasta_by_file, value.both_strands);
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<classifier> auto& value) {
  auto& [items, symbolizers, rule] = value;
  file(items.sequences, items.signals, items.names, items.labels, items.channels, symbolizers);
  file(rule.options.kind, rule.options.distance, rule.options.views, rule.options.neighbors, rule.options.weight,
       rule.options.landmarks, rule.options.seed);
  file(rule.references, rule.ridge.weights, rule.ridge.offsets, rule.training_rows);
  if constexpr (Reads) rule.classes = class_index{items.labels};

  const std::size_t size = items.size();
  const std::size_t references = rule.references.size();
  file.require(items.labels.size() == size &&
               (items.has_series() ? items.signals.size() : items.sequences.size()) == size);
  file.require(references != 0 && references <= size && std::ranges::max(rule.references) < size &&
               rule.options.neighbors != 0);
  file.require(rule.options.kind <= classifier_kind::knn_rows && rule.options.distance <= distance_name::cosine);
  file.require(rule.options.kind != classifier_kind::ridge ||
               (rule.ridge.weights.rows() == references && rule.ridge.weights.columns() == rule.classes.size() &&
                rule.ridge.offsets.size() == rule.classes.size()));
  file.require(rule.options.kind != classifier_kind::knn_rows ||
               (rule.training_rows.rows() == size && rule.training_rows.columns() == references));
}

}  // namespace io

inline void save_model(const std::filesystem::path& path, const model& saved) {
  io::save_archive(path, model_kind, saved.trained, saved.reading);
}

/// Throws `input_error` for a file that is damaged, newer than this library, or no model.
inline model load_model(const std::filesystem::path& path) {
  model loaded;
  io::load_archive(path, model_kind, loaded.trained, loaded.reading);
  return loaded;
}

}  // namespace hyperlz
