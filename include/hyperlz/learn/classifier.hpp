#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/learn/classifier_options.hpp>
#include <hyperlz/learn/detail/calibration.hpp>
#include <hyperlz/learn/detail/view_distances.hpp>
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

  /// The class of each row's highest score, or probability.
  [[nodiscard]] std::vector<std::string> labels_of(const matrix<double>& class_scores) const {
    std::vector<std::string> labels;
    for (const std::uint32_t group : best_classes(class_scores)) labels.push_back(classes.names[group]);
    return labels;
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
  std::vector<double> scores{};      ///< For each of `decision_rule::classes`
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

  /// The weighted mean over the views, from each item, by row, to each training item.
  [[nodiscard]] matrix<float> distances(const measurer& measure, const dataset& items) const {
    auto all = matrix<float>::for_overwrite(items.size(), training.size());
    each_block(measure, items,
               [&](std::size_t first, const matrix<float>& part) { std::ranges::copy(part.values(), &all(first, 0)); });
    return all;
  }

  /// Also names each item's `count` nearest among all the training items.
  [[nodiscard]] std::vector<prediction> explain(const measurer& measure, const dataset& items,
                                                std::size_t count) const {
    std::vector<prediction> predictions;
    each_block(measure, items, [&, this](std::size_t /*first*/, const matrix<float>& apart) {
      const matrix<double> found =
          rule.scores(measure.host, detail::submatrix(apart, detail::indexes(0, apart.rows()), rule.references));
      const std::vector<std::uint32_t> decided = best_classes(found);
      for (std::size_t row = 0; row < apart.rows(); ++row) {
        predictions.push_back({rule.classes.names[decided[row]],
                               nearest_in(apart.row(row), count),
                               {},
                               {found.row(row).begin(), found.row(row).end()}});
        for (const std::size_t item : predictions.back().nearest)
          predictions.back().distances.push_back(apart(row, item));
      }
    });
    return predictions;
  }

 private:
  /// Calls `visit(first item, distances to all training items)` for a block of items at a time.
  template <std::invocable<std::size_t, const matrix<float>&> Visit>
  void each_block(const measurer& measure, const dataset& items, const Visit& visit) const {
    const encoded_items known{measure.host, training, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    const std::vector<std::size_t> all = detail::indexes(0, training.size());
    detail::in_blocks(items.size(), all.size(), [&, this](std::span<const std::size_t> rows) {
      visit(rows.front(), detail::mean_distances(measure, {&unknown, rows}, {&known, all}, rule.options.distance));
    });
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/classifier_impl.hpp>
#endif
