#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <span>
#include <vector>

namespace hyperlz {

/// Kernel ridge regression on one-hot classes, with the kernel 1 − d. Once fitted it is a linear function of
/// an item's distances to the references.
struct kernel_ridge {
  matrix<double> weights;  ///< One row a reference, and one column a class
  std::vector<double> offsets;
  double sharpness = 10;  ///< A softmax of the scores times this gives probabilities. It is fitted on held-out scores.

  /// `distances` are from all training items to the items `references`: all of them in order, or landmarks.
  /// It takes time in the cube of their number.
  [[nodiscard]] static kernel_ridge fit(matrix<float> distances, std::span<const std::size_t> references,
                                        std::span<const std::uint32_t> classes, std::size_t class_count,
                                        const executor_ref& exec = {});

  /// For each row of distances to the references, a score for each class: near 1 for its own, and 0 for the others.
  /// A rare class's scores are scaled up, and a common one's down.
  [[nodiscard]] matrix<double> scores(const matrix<float>& distances) const;

  /// The class of the highest score; of equals, the first.
  [[nodiscard]] std::vector<std::uint32_t> predict(const matrix<float>& distances) const {
    return best_classes(scores(distances));
  }
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/kernel_ridge_impl.hpp>
#endif
