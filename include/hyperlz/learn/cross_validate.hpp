#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/learn/classifier.hpp>
#include <hyperlz/learn/folds.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {

/// Each item's label as `predict(fold)` gives it for the fold that tests it.
template <executor Executor, std::invocable<const fold&> Predict>
std::vector<std::string> predict_by_folds(Executor&& exec, std::size_t items, std::span<const fold> folds,
                                          const Predict& predict) {
  std::vector<std::string> labels(items);
  exec.run(folds.size(), [&](std::size_t number, std::size_t /*lane*/) {
    std::vector<std::string> part = predict(folds[number]);
    for (std::size_t at = 0; at < part.size(); ++at) labels[folds[number].test[at]] = std::move(part[at]);
  });
  return labels;
}

/// Each item's label as predicted by a classifier that knows nothing of it: symbolizers are fitted and
/// landmarks chosen afresh in each fold. `probabilities`, if given, gets a row for each item, with a column for each
/// class of `class_index{items.labels}`.
inline std::vector<std::string> cross_validate(const measurer& measure, const dataset& items,
                                               std::span<const fold> folds, const classifier_options& options = {},
                                               matrix<double>* probabilities = nullptr) {
  detail::require_labels(items);
  const class_index classes{items.labels};
  if (probabilities != nullptr) *probabilities = {items.size(), classes.size()};
  const auto decide = [&](const decision_rule& rule, const fold& split, const distance_source& to_training,
                          const executor_ref& exec) {
    if (probabilities == nullptr) return rule.predict(exec, split.test.size(), to_training);
    const matrix<double> scores = rule.scores(exec, split.test.size(), to_training);
    const matrix<double> shares = rule.probabilities(scores);
    // A fold's training items may lack a class.
    std::vector<std::size_t> columns(rule.classes.size());
    for (std::size_t at = 0; at < split.training.size(); ++at)
      columns[rule.classes.of_item[at]] = classes.of_item[split.training[at]];
    for (std::size_t row = 0; row < shares.rows(); ++row) {
      for (std::size_t at = 0; at < columns.size(); ++at)
        (*probabilities)(split.test[row], columns[at]) = shares(row, at);
    }
    return rule.labels_of(scores);
  };
  const std::size_t references = options.landmarks != 0 ? options.landmarks : automatic_landmarks;
  if (items.has_series() || items.size() > std::min<std::size_t>(references * folds.size(), 1U << 14)) {
    return predict_by_folds(serial{}, items.size(), folds, [&](const fold& split) {
      const classifier trained = classifier::fit(measure, items.subset(split.training), options);
      const dataset test = items.subset(split.test);
      const encoded_items known{measure.host, trained.training, trained.symbolizers};
      const encoded_items unknown{measure.host, test, trained.symbolizers};
      return decide(trained.rule, split, detail::distances_between(measure, unknown, known, options.distance),
                    measure.host);
    });
  }
  // Bytes need no fitting, so one matrix serves all folds.
  const encoded_items encoded{measure.host, items, {}};
  const std::vector<std::size_t> all = detail::indexes(0, items.size());
  const matrix<float> whole = detail::mean_distances(measure, {&encoded, all}, {&encoded, all}, options.distance);
  return predict_by_folds(measure.host, items.size(), folds, [&](const fold& split) {
    const auto pick = [](const auto& from, std::span<const std::size_t> places) {
      std::remove_cvref_t<decltype(from)> picked;
      for (const std::size_t place : places) picked.push_back(from[place]);
      return picked;
    };
    const auto from = [&](const std::vector<std::size_t>& rows) -> distance_source {
      return [&](std::span<const std::size_t> some_rows, std::span<const std::size_t> columns) {
        return detail::submatrix(whole, pick(rows, some_rows), pick(split.training, columns));
      };
    };
    return decide(decision_rule::fit(pick(items.labels, split.training), options, from(split.training)), split,
                  from(split.test), {});
  });
}

}  // namespace hyperlz
