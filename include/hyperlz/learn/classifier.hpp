#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/learn/classifier_options.hpp>
#include <hyperlz/learn/detail/view_weights.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/learn/kernel_ridge.hpp>
#include <hyperlz/learn/landmarks.hpp>
#include <hyperlz/learn/neighbor_vote.hpp>
#include <string>
#include <vector>

namespace hyperlz {

/// Gives the distances from some items, by row, to some training items.
using distance_source =
    std::function<matrix<float>(std::span<const std::size_t> rows, std::span<const std::size_t> training_items)>;

/// The part of a classifier that sees only distances.
struct decision_rule {
  classifier_options options;
  class_index classes;
  std::vector<std::size_t> references;  ///< The training items whose distances it needs
  kernel_ridge ridge;
  matrix<float> training_rows;

  [[nodiscard]] static decision_rule fit(std::span<const std::string> labels, const classifier_options& options,
                                         const distance_source& among_training, const executor_ref& exec = {}) {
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

  /// Rows are taken a block at a time, so that memory does not grow with their number.
  [[nodiscard]] std::vector<std::string> predict(const executor_ref& exec, std::size_t count,
                                                 const distance_source& to_training) const {
    const std::size_t block = std::max<std::size_t>(256, (std::size_t{1} << 25) / references.size());
    std::vector<std::string> labels;
    for (std::size_t first = 0; first < count; first += block) {
      for (const std::uint32_t group :
           decide(exec, to_training(detail::indexes(first, std::min(count, first + block)), references)))
        labels.push_back(classes.names[group]);
    }
    return labels;
  }

  /// The classes for rows of distances to the references.
  [[nodiscard]] std::vector<std::uint32_t> decide(const executor_ref& exec, const matrix<float>& distances) const {
    if (options.kind == classifier_kind::ridge) return ridge.predict(distances);
    std::vector<std::uint32_t> voters = classes.of_item;
    if (options.kind == classifier_kind::knn)
      std::ranges::transform(references, voters.begin(), [&, this](std::size_t item) { return classes.of_item[item]; });
    std::vector<std::uint32_t> decided(distances.rows());
    exec.run(decided.size(), [&, this](std::size_t item, std::size_t /*lane*/) {
      if (options.kind == classifier_kind::knn) {
        decided[item] = vote(distances.row(item), voters, options.neighbors, options.weight);
        return;
      }
      const Eigen::VectorXf apart =
          (detail::as_eigen(training_rows).rowwise() - detail::as_eigen(distances).row(static_cast<Eigen::Index>(item)))
              .rowwise()
              .norm() /
          std::sqrt(static_cast<float>(references.size()));
      decided[item] = vote({apart.data(), training_rows.rows()}, voters, options.neighbors, options.weight);
    });
    return decided;
  }
};

struct prediction {
  std::string label;
  std::vector<std::size_t> nearest;  ///< Training items, nearest first
  std::vector<float> distances;      ///< To those
};

namespace detail {

inline void require_labels(const dataset& items) {
  if (items.has_targets)
    throw input_error{items.names.front() + ": the file declares a regression target, and no classes"};
  const auto unlabeled = std::ranges::find(items.labels, "");
  if (unlabeled == items.labels.end()) return;
  throw input_error{items.names[static_cast<std::size_t>(unlabeled - items.labels.begin())] +
                    " has no class; give a label column, or one file or subfolder a class, or --format rows if each "
                    "row is a labelled series"};
}

inline distance_source distances_between(const measurer& measure, const encoded_items& rows,
                                         const encoded_items& columns, distance_name name) {
  return [&measure, &rows, &columns, name](std::span<const std::size_t> some_rows,
                                           std::span<const std::size_t> some_columns) {
    return mean_distances(measure, {&rows, some_rows}, {&columns, some_columns}, name);
  };
}

}  // namespace detail

/// A trained classifier. It holds its training items, since it works by distances to them.
struct classifier {
  dataset training;
  std::vector<symbolizer> symbolizers;
  decision_rule rule;

  [[nodiscard]] static classifier fit(const measurer& measure, dataset training,
                                      const classifier_options& options = {}) {
    detail::require_labels(training);
    classifier result{std::move(training), {}, {}};
    result.symbolizers = fit_symbolizers(measure.host, result.training, options.views);
    encoded_items known{measure.host, result.training, result.symbolizers};
    const detail::view_weighing weighed =
        detail::weigh_views(measure, known, class_index{result.training.labels}, options.distance, options.seed);
    known.weights = weighed.weights;
    for (std::size_t view = 0; view < result.symbolizers.size(); ++view)
      result.symbolizers[view].weight = known.weights[view];
    const distance_source among_training = weighed.distances.rows() != 0
                                               ? std::bind_front(detail::submatrix, std::cref(weighed.distances))
                                               : detail::distances_between(measure, known, known, options.distance);
    result.rule = decision_rule::fit(result.training.labels, options, among_training, measure.host);
    return result;
  }

  [[nodiscard]] std::vector<std::string> predict(const measurer& measure, const dataset& items) const {
    const encoded_items known{measure.host, training, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    return rule.predict(measure.host, items.size(),
                        detail::distances_between(measure, unknown, known, rule.options.distance));
  }

  /// Also names each item's `count` nearest among all the training items.
  [[nodiscard]] std::vector<prediction> explain(const measurer& measure, const dataset& items,
                                                std::size_t count) const {
    const encoded_items known{measure.host, training, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    const std::vector<std::size_t> all = detail::indexes(0, training.size());
    const std::size_t block = std::max<std::size_t>(32, (std::size_t{1} << 25) / all.size());
    std::vector<prediction> predictions;
    for (std::size_t first = 0; first < items.size(); first += block) {
      const std::vector<std::size_t> rows = detail::indexes(first, std::min(items.size(), first + block));
      const matrix<float> distances =
          detail::mean_distances(measure, {&unknown, rows}, {&known, all}, rule.options.distance);
      const std::vector<std::uint32_t> decided =
          rule.decide(measure.host, detail::submatrix(distances, detail::indexes(0, rows.size()), rule.references));
      for (std::size_t row = 0; row < rows.size(); ++row) {
        predictions.push_back({rule.classes.names[decided[row]], nearest_in(distances.row(row), count), {}});
        for (const std::size_t item : predictions.back().nearest)
          predictions.back().distances.push_back(distances(row, item));
      }
    }
    return predictions;
  }
};

}  // namespace hyperlz
