#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/learn/classifier_options.hpp>
#include <hyperlz/learn/detail/calibration.hpp>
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
                                         const distance_source& among_training, const executor_ref& exec = {});

  /// For each row of distances to the references, a score for each class: the ridge's, or the share of the votes.
  [[nodiscard]] matrix<double> scores(const executor_ref& exec, const matrix<float>& distances) const;

  /// The same for `count` items.
  [[nodiscard]] matrix<double> scores(const executor_ref& exec, std::size_t count,
                                      const distance_source& to_training) const {
    auto all = matrix<double>::for_overwrite(count, classes.size());
    detail::in_blocks(count, references.size(), [&, this](std::span<const std::size_t> rows) {
      const matrix<double> part = scores(exec, to_training(rows, references));
      std::ranges::copy(part.values(), &all(rows.front(), 0));
    });
    return all;
  }

  /// Rows that add up to 1, in the order of the scores.
  [[nodiscard]] matrix<double> probabilities(matrix<double> class_scores) const {
    for (std::size_t item = 0; item < class_scores.rows() && options.kind == classifier_kind::ridge; ++item)
      detail::softmax(class_scores.row(item), ridge.sharpness);
    return class_scores;
  }

  [[nodiscard]] std::vector<std::string> predict(const executor_ref& exec, std::size_t count,
                                                 const distance_source& to_training) const {
    std::vector<std::string> labels;
    detail::in_blocks(count, references.size(), [&, this](std::span<const std::size_t> rows) {
      for (const std::uint32_t group : decide(exec, to_training(rows, references)))
        labels.push_back(classes.names[group]);
    });
    return labels;
  }

  /// The classes for rows of distances to the references.
  [[nodiscard]] std::vector<std::uint32_t> decide(const executor_ref& exec, const matrix<float>& distances) const {
    return best_classes(scores(exec, distances));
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
                                         const encoded_items& columns, const any_distance& formula) {
  return [&measure, &rows, &columns, formula](std::span<const std::size_t> some_rows,
                                              std::span<const std::size_t> some_columns) {
    return mean_distances(measure, {&rows, some_rows}, {&columns, some_columns}, formula);
  };
}

}  // namespace detail

/// A trained classifier. It holds its training items, since it works by distances to them.
struct classifier {
  dataset training;
  std::vector<symbolizer> symbolizers;
  decision_rule rule;

  [[nodiscard]] static classifier fit(const measurer& measure, dataset training,
                                      const classifier_options& options = {});

  [[nodiscard]] std::vector<std::string> predict(const measurer& measure, const dataset& items) const {
    const encoded_items known{measure.host, training, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    return rule.predict(measure.host, items.size(),
                        detail::distances_between(measure, unknown, known, rule.options.distance));
  }

  /// One row an item, and one column for each of `rule.classes`. `rule.probabilities` takes it.
  [[nodiscard]] matrix<double> scores(const measurer& measure, const dataset& items) const {
    const encoded_items known{measure.host, training, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    return rule.scores(measure.host, items.size(),
                       detail::distances_between(measure, unknown, known, rule.options.distance));
  }

  /// Also names each item's `count` nearest among all the training items.
  [[nodiscard]] std::vector<prediction> explain(const measurer& measure, const dataset& items,
                                                std::size_t count) const {
    const encoded_items known{measure.host, training, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    const std::vector<std::size_t> all = detail::indexes(0, training.size());
    std::vector<prediction> predictions;
    detail::in_blocks(items.size(), all.size(), [&, this](std::span<const std::size_t> rows) {
      const matrix<float> distances =
          detail::mean_distances(measure, {&unknown, rows}, {&known, all}, rule.options.distance);
      const std::vector<std::uint32_t> decided =
          rule.decide(measure.host, detail::submatrix(distances, detail::indexes(0, rows.size()), rule.references));
      for (std::size_t row = 0; row < rows.size(); ++row) {
        predictions.push_back({rule.classes.names[decided[row]], nearest_in(distances.row(row), count), {}});
        for (const std::size_t item : predictions.back().nearest)
          predictions.back().distances.push_back(distances(row, item));
      }
    });
    return predictions;
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/classifier_impl.hpp>
#endif
