#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/learn/classifier.hpp>
#include <hyperlz/learn/detail/view_weights.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

HYPERLZ_IMPL decision_rule decision_rule::fit(std::span<const std::string> labels, const classifier_options& options,
                                              const distance_source& among_training, const executor_ref& exec) {
  if (labels.empty()) throw input_error{"there are no training items"};
  if (options.neighbors == 0) throw input_error{"the number of neighbors must be at least 1"};
  const std::vector<std::size_t> all = detail::indexes(0, labels.size());
  decision_rule rule{options, class_index{labels}, all, {}, {}};
  if (options.kind == classifier_kind::knn && options.landmarks == 0) return rule;
  rule.references = choose_landmarks(rule.classes.of_item, options.landmarks, options.seed);
  if (options.kind == classifier_kind::knn_rows) rule.training_rows = among_training(all, rule.references);
  if (options.kind == classifier_kind::ridge)
    rule.ridge = kernel_ridge::fit(among_training(all, rule.references), rule.references, rule.classes.of_item,
                                   rule.classes.size(), exec);
  return rule;
}

HYPERLZ_IMPL matrix<double> decision_rule::scores(const executor_ref& exec, const matrix<float>& distances) const {
  if (options.kind == classifier_kind::ridge) return ridge.scores(distances);
  std::vector<std::uint32_t> voters = classes.of_item;
  if (options.kind == classifier_kind::knn)
    std::ranges::transform(references, voters.begin(), [&, this](std::size_t item) { return classes.of_item[item]; });
  matrix<double> shares{distances.rows(), classes.size()};
  exec.run(shares.rows(), [&, this](std::size_t item, std::size_t /*lane*/) {
    const auto count_votes = [&, this](std::span<const float> apart) {
      for (const auto& [group, share] : vote_shares(apart, voters, options.neighbors, options.weight))
        shares(item, group) = share;
    };
    if (options.kind == classifier_kind::knn) return count_votes(distances.row(item));
    const Eigen::VectorXf apart =
        (detail::as_eigen(training_rows).rowwise() - detail::as_eigen(distances).row(static_cast<Eigen::Index>(item)))
            .rowwise()
            .norm() /
        std::sqrt(static_cast<float>(references.size()));
    count_votes({apart.data(), training_rows.rows()});
  });
  return shares;
}

HYPERLZ_IMPL classifier classifier::fit(const measurer& measure, dataset training, const classifier_options& options) {
  detail::require_labels(training);
  classifier result{std::move(training), {}, {}};
  result.symbolizers = fit_symbolizers(measure.host, result.training, options.views, options.seed);
  const matrix<float> measured =
      detail::weigh_views(measure, result.training, result.symbolizers, options.distance, options.seed);
  const distance_source among_training = [&](std::span<const std::size_t> rows, std::span<const std::size_t> columns) {
    if (measured.rows() != 0) return detail::submatrix(measured, rows, columns);
    const encoded_items known{measure.host, result.training, result.symbolizers};
    return detail::mean_distances(measure, {&known, rows}, {&known, columns}, options.distance);
  };
  result.rule = decision_rule::fit(result.training.labels, options, among_training, measure.host);
  return result;
}

}  // namespace hyperlz
