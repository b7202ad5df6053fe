#include <hyperlz/io/formats.hpp>
#include <hyperlz/learn/baselines.hpp>
#include <hyperlz/learn/cross_validate.hpp>
#include <hyperlz/learn/model_file.hpp>
#include <hyperlz/learn/scores.hpp>
#include <numeric>

#include "commands.hpp"
#include "evaluation.hpp"

namespace hyperlz::cli {
namespace {

/// Nothing can be learned from one item, so a lone file of no known format holds labelled lines.
io::read_options reading_for_training(const settings& options) {
  io::read_options reading = options.reading;
  const std::filesystem::path& first = options.inputs.front();
  if (options.inputs.size() == 1 && !is_directory(first) &&
      io::format_of(first, reading) == io::item_format::by_extension && reading.label_file.empty())
    reading.format = io::item_format::labeled_lines;
  return reading;
}

classifier_options classifier_for(const session& run) {
  const settings& options = run.options;
  const classifier_kind unless_named = options.paper_preset ? classifier_kind::knn_rows
                                       : options.k          ? classifier_kind::knn
                                                            : classifier_kind::ridge;
  return {
      .kind = options.classifier.value_or(unless_named),
      .distance = options.distance.value_or(options.paper_preset ? distance_name::lzd : distance_name::lzd_symmetric),
      .views = run.views(classifier_views()),
      .neighbors = options.k.value_or(1),
      .weight = options.weight,
      .landmarks = options.landmarks,
      .seed = options.seed};
}

/// The sums that identify the paper's matrix.
std::string paper_sums(session& run, engine& worker, const dataset& items) {
  const encoded_items encoded{run.host, items, fit_symbolizers(run.host, items, run.views())};
  const sequence_list list = encoded.view(0, detail::indexes(0, items.size()));
  const std::vector<count_t> own = worker.complexities(list, {});
  std::uint64_t joint = 0;
  const auto add = [&](const tile& /*block*/, matrix_view<const count_t> counts) {
    joint = std::accumulate(counts.data(), counts.data() + counts.rows() * counts.columns(), joint);
  };
  worker.measure({&list, nullptr, joint_complexity{}, block_sink<count_t>{.take = add}}, {});
  return "instances: " + std::to_string(items.size()) +
         "\nsum of c(X): " + std::to_string(std::accumulate(own.begin(), own.end(), std::uint64_t{0})) +
         "\nsum of c(XY): " + std::to_string(joint) + "\n";
}

evaluation evaluate_by_folds(session& run, const dataset& items, const classifier_options& wanted,
                             const table_file& scores_file) {
  const settings& options = run.options;
  const fold_options splitting{options.folds.value_or(0), options.seed, options.shuffle_folds};
  if (options.folds == 0) throw input_error{"cannot make 0 folds"};
  const std::vector<fold> folds = make_folds(items, splitting);
  say(options, counted(folds.size(), "fold") + ", which hold out " + describe_folds(items, splitting));
  matrix<double> probabilities;
  evaluation result{
      cross_validate(run.distances(), items, folds, wanted, options.scores.empty() ? nullptr : &probabilities), {}, {}};
  if (!options.scores.empty())
    save_matrix(run, scores_file, std::as_const(probabilities).view(), {items.names, class_index{items.labels}.names});
  result.majority = predict_by_folds(run.pool, items.size(), folds, [&](const fold& split) {
    std::vector<std::string> labels;
    for (const std::size_t item : split.training) labels.push_back(items.labels[item]);
    return std::vector(split.test.size(), majority_class(labels));
  });
  if (!options.tfidf) return result;
  result.tfidf = predict_by_folds(run.pool, items.size(), folds, [&](const fold& split) {
    return tfidf_baseline{items.subset(split.training)}.predict(items.subset(split.test), wanted.neighbors,
                                                                wanted.weight);
  });
  return result;
}

}  // namespace

void run_classify(const settings& options) {
  const table_file out{options.output, {}};
  const table_file scores_file{options.scores, {".npy"}};
  session run{options, {options.model, options.scores}};
  const io::read_options reading = reading_for_training(options);
  const dataset items = run.load(options.inputs, reading);
  detail::require_labels(items);
  if (const class_index classes{items.labels}; classes.size() < 2 || classes.size() == items.size()) {
    if (classes.size() < 2 || options.test.empty() || (!reading.label.empty() && !items.table.columns.empty())) {
      throw input_error{
          describe(items) +
          ": there must be several classes, and several items in some; for a table, give --window or --format rows"};
    }
  }
  const dataset test = options.test.empty() ? dataset{} : run.load_others(options.test, reading, items);
  if (test.size() != 0) detail::require_labels(test);
  if (!options.plot.empty() && classes_among(items.labels, test.labels) > confusion::max_classes)
    options.refuse({"--plot"}, "more than " + counted(confusion::max_classes, "class"));

  const classifier_options wanted = classifier_for(run);
  if (wanted.kind == classifier_kind::ridge && !options.tfidf)
    options.refuse({"-k", "--weights"}, "the ridge classifier");
  for (const dataset* set : {&items, &test}) run.reserve_symbols(*set, wanted.views);
  const double repeats = items.has_series() ? static_cast<double>(std::min<std::size_t>(wanted.views.size(), 24) + 1) /
                                                  2 * (test.size() == 0 ? 10 : 1)
                                            : 1;
  engine& worker = run.start(describe(items) + (test.size() != 0 ? ", tested on " + describe(test) : ""),
                             repeats * (pair_seconds(items, items) + 2 * pair_seconds(test, items)));
  if (options.paper_preset) run.print(paper_sums(run, worker, items));
  if (test.size() == 0) report(run, out, items, evaluate_by_folds(run, items, wanted, scores_file));
  if (test.size() == 0 && options.model.empty()) return;

  const model learned{classifier::fit(run.distances(), items, wanted), reading};
  if (!options.model.empty() && options.is_root()) save_model(options.model, learned);
  if (test.size() == 0) return;
  const decision_rule& rule = learned.trained.rule;
  const matrix<double> scores =
      options.scores.empty() ? matrix<double>{} : learned.trained.scores(run.distances(), test);
  if (!options.scores.empty()) {
    const matrix<double> probabilities = rule.probabilities(scores);
    save_matrix(run, scores_file, probabilities.view(), {test.names, rule.classes.names});
  }
  report(run, out, test,
         {options.scores.empty() ? learned.trained.predict(run.distances(), test) : rule.labels_of(scores),
          std::vector(test.size(), majority_class(items.labels)),
          options.tfidf ? tfidf_baseline{items}.predict(test, wanted.neighbors, wanted.weight)
                        : std::vector<std::string>{}});
}

}  // namespace hyperlz::cli
