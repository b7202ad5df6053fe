#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <span>
#include <vector>

// Scores become probabilities by a softmax with one parameter, as in temperature scaling (Guo and others, 2017).
namespace hyperlz::detail {

inline void softmax(std::span<double> scores, double sharpness) {
  const double most = std::ranges::max(scores);
  double total = 0;
  for (double& score : scores) total += score = std::exp(sharpness * (score - most));
  for (double& score : scores) score /= total;
}

/// The sharpness that makes the classes most likely, given scores from a model that had not seen each item. As in
/// Platt's method (1999), a label counts as slightly unsure, so that a few items without a mistake do not give
/// certainty.
inline double fit_sharpness(const matrix<double>& held_out, std::span<const std::uint32_t> classes) {
  constexpr std::size_t enough_scores = 1U << 18;
  const std::size_t stride = 1 + held_out.values().size() / enough_scores;
  const double doubt = 1 / (static_cast<double>(classes.size()) + 2);
  std::vector<double> shares(held_out.columns());
  const auto is_too_sure = [&](double sharpness) {
    double slope = 0;
    for (std::size_t item = 0; item < classes.size(); item += stride) {
      std::ranges::copy(held_out.row(item), shares.begin());
      softmax(shares, sharpness);
      slope -= (1 - doubt) * held_out(item, classes[item]);
      for (std::size_t group = 0; group < shares.size(); ++group)
        slope += (shares[group] - doubt / static_cast<double>(shares.size())) * held_out(item, group);
    }
    return slope >= 0;
  };
  // The loss is convex, so halve the range of the logarithm.
  double low = 0.25;
  double high = 1024;
  while (high > 1.01 * low) {
    const double middle = std::sqrt(low * high);
    (is_too_sure(middle) ? high : low) = middle;
  }
  return low;
}

}  // namespace hyperlz::detail
