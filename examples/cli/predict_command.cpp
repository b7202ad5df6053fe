#include <format>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/learn/model_file.hpp>
#include <ranges>

#include "commands.hpp"
#include "tables.hpp"

namespace hyperlz::cli {
namespace {

/// New files are read as the training files were, but for what the command line says.
io::read_options reading_for(const session& run, const model& learned) {
  const settings& options = run.options;
  const dataset& known = learned.trained.training;
  const io::read_options& given = options.reading;
  options.refuse({"--labels"}, "predict, which uses none");
  io::read_options reading = learned.reading_for_new_files();
  if (given.format != io::item_format::by_extension) reading.format = given.format;
  if (!given.field.empty()) reading.field = given.field;
  if (!given.label.empty()) reading.label = given.label;
  reading.label_is_optional = given.label.empty();
  if (!given.columns.empty() && reading.format == io::item_format::labeled_lines)
    reading.format = io::item_format::table;
  if (!given.columns.empty()) reading.columns = given.columns;
  if (given.window != 0) reading.window = given.window;
  if (given.step != 0 || given.window != 0) reading.step = given.step;
  if (given.separator) reading.separator = given.separator;
  if (given.has_header) reading.has_header = given.has_header;
  if (given.axes) reading.axes = given.axes;
  if (options.given.contains("--missing")) reading.missing = given.missing;
  reading.fasta_by_file |= given.fasta_by_file;
  reading.memory = given.memory;
  if (reading.window == 0) options.refuse({"--step"}, "a model without windows");
  std::vector<io::item_format> formats;
  for (const io::source& file : run.list(options.inputs)) {
    const io::item_format named = io::format_of(file.path, reading);
    formats.push_back(named != io::item_format::by_extension ? named
                      : known.has_records                    ? io::item_format::fasta
                      : known.table.width != 0               ? io::item_format::table
                                                             : named);
  }
  detail::refuse_unused_options(given, formats, options.inputs.front().string());
  return reading;
}

}  // namespace

void run_predict(const settings& options) {
  const table_file out{options.output, {}};
  const table_file scores_file{options.scores, {".npy"}};
  const table_file distances_file{options.distances, {".npy"}};
  session run{options, {options.scores, options.distances}};
  const model learned = load_model(run.list({options.model}).front().path);
  const dataset& known = learned.trained.training;

  const dataset items = run.load(options.inputs, reading_for(run, learned), known);
  std::vector<symbolizer_options> views;
  for (const symbolizer& view : learned.trained.symbolizers) views.push_back(view.options);
  run.reserve_symbols(items, views);
  if (!options.distances.empty())
    run.reserve(items.size() * known.size() * sizeof(float), "the inputs and the distances");
  run.start(describe(items) + ", against " + describe(known),
            2 * pair_seconds(items, known) * static_cast<double>(learned.trained.symbolizers.size() + 2) / 2);

  const std::size_t count = std::min(options.k.value_or(3), known.size());
  const std::vector<prediction> predictions = learned.trained.explain(run.distances(), items, count);
  if (const decision_rule& rule = learned.trained.rule; !options.scores.empty()) {
    auto scores = matrix<double>::for_overwrite(items.size(), rule.classes.size());
    for (std::size_t item = 0; item < items.size(); ++item)
      std::ranges::copy(predictions[item].scores, scores.row(item).begin());
    scores = rule.probabilities(std::move(scores));
    save_matrix(run, scores_file, std::as_const(scores).view(), {items.names, rule.classes.names});
  }
  if (!options.distances.empty()) {
    const matrix<float> distances = learned.trained.distances(run.distances(), items);
    save_matrix(run, distances_file, distances.view(), {items.names, known.names});
  }
  std::string header = "name\tpredicted";
  for (std::size_t rank = 1; rank <= count; ++rank) header += std::format("\tnearest{0}\tdistance{0}", rank);
  save_rows(run, out, header, items.size(), [&](std::string& text, std::size_t item, char separator) {
    io::append_cell(text, items.names[item]);
    io::append_cell(text += separator, predictions[item].label);
    for (const auto& [other, distance] : std::views::zip(predictions[item].nearest, predictions[item].distances)) {
      io::append_cell(text += separator, known.names[other]);
      io::append_number(text += separator, distance);
    }
  });
}

}  // namespace hyperlz::cli
