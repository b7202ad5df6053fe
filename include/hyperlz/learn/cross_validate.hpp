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
/// landmarks chosen afresh in each fold.
inline std::vector<std::string> cross_validate(const measurer& measure, const dataset& items,
                                               std::span<const fold> folds, const classifier_options& options = {}) {
  detail::require_labels(items);
  const std::size_t references = options.landmarks != 0 ? options.landmarks : automatic_landmarks;
  if (items.has_series() || items.size() > std::min<std::size_t>(references * folds.size(), 1U << 14)) {
    return predict_by_folds(serial{}, items.size(), folds, [&](const fold& split) {
      return classifier::fit(measure, items.subset(split.training), options).predict(measure, items.subset(split.test));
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
    return decision_rule::fit(pick(items.labels, split.training), options, from(split.training))
        .predict({}, split.test.size(), from(split.test));
  });
}

}  // namespace hyperlz
