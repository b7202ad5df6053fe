#pragma once

#include <algorithm>
#include <concepts>
#include <filesystem>
#include <hyperlz/io/archive.hpp>
#include <hyperlz/io/nucleotides.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <type_traits>
#include <utility>

// The order of the fields below is the format. A change to it needs a new version, and a reader for the old.
namespace hyperlz {

inline constexpr io::archive_kind model_kind{"HLZMODEL", 3, "model"};

/// All that labelling new files needs: the classifier, and how its training files were read.
struct model {
  classifier trained;
  io::read_options reading;

  /// For `io::read_dataset`, with `trained.training` as the earlier items. New files need no labels.
  [[nodiscard]] io::read_options reading_for_new_files() const {
    io::read_options options = reading;
    options.label_is_optional = true;
    options.label_file = options.group_file = "";
    // Names find the channels wherever they stand.
    if (!trained.training.channels.empty()) options.columns.clear();
    return options;
  }
};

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
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<symbolizer> auto& value) {
  file(value.options, value.edges);
  if (file.version >= 2) file(value.weight);
  if constexpr (Reads) value.splits_ties = false;
  if (file.version >= 3) file(value.splits_ties);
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
  if (file.version >= 3) file(value.as_written, value.characters, value.join_runs, value.axes, value.group);
  file.require(value.format <= item_format::genbank);
}

template <bool Reads>
void fields(archive<Reads>& file, maybe_const<classifier> auto& value) {
  auto& [items, symbolizers, rule] = value;
  file(items.sequences, items.signals, items.names, items.labels, items.channels, symbolizers);
  file(rule.options.kind, rule.options.distance, rule.options.views, rule.options.neighbors, rule.options.weight,
       rule.options.landmarks, rule.options.seed);
  file(rule.references, rule.ridge.weights, rule.ridge.offsets, rule.training_rows);
  if (file.version >= 3)
    file(items.kind, items.has_records, items.table.width, items.table.columns, items.table.is_by_row);
  if constexpr (Reads) rule.classes = class_index{items.labels};

  const std::size_t size = items.size();
  const std::size_t references = rule.references.size();
  file.require(items.labels.size() == size &&
               (items.has_series() ? items.signals.size() : items.sequences.size()) == size);
  file.require(items.kind <= sequence_kind::nucleotides && (!items.has_series() || items.kind == sequence_kind::bytes));
  file.require(
      std::ranges::all_of(items.table.columns, [&table = items.table](auto column) { return column < table.width; }));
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

/// The file holds the training items, so it is no more readable than their files were.
inline void save_model(const std::filesystem::path& path, const model& saved) {
  io::save_archive(path, saved.trained.training.permissions, model_kind, saved.trained, saved.reading);
}

/// Throws `input_error` for a file that is damaged, newer than this library, or no model.
inline model load_model(const std::filesystem::path& path) {
  model loaded;
  io::load_archive(path, model_kind, loaded.trained, loaded.reading);
  dataset& training = loaded.trained.training;
  // Older versions tell only by this that their items have both strands.
  if (loaded.reading.both_strands && io::are_nucleotides(training.sequences)) {
    training.kind = sequence_kind::nucleotides;
    training.has_records = true;
  }
  training.permissions =
      std::filesystem::status(path == "-" ? "/dev/stdin" : path).permissions() | std::filesystem::perms::owner_all;
  return loaded;
}

}  // namespace hyperlz
