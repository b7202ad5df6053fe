#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/learn/detail/kernel.hpp>
#include <hyperlz/learn/detail/self_distance.hpp>
#include <hyperlz/learn/detail/view_distances.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/learn/landmarks.hpp>
#include <vector>

namespace hyperlz::detail {

/// Each view's kernel is scaled to one size, and counts by its alignment with the classes on a sample of the items
/// (Cortes, Mohri and Rostamizadeh, 2012). Only the best views stay, with weights that add up to 1. If the sample was
/// all the items, it returns their mean distances.
inline matrix<float> weigh_views(const measurer& measure, const dataset& training, std::vector<symbolizer>& views,
                                 const any_distance& formula, std::uint64_t seed) {
  // More gain next to nothing on the UCR archive, and each costs a matrix.
  constexpr std::size_t most_kept = 32;
  if (views.size() <= 1) return {};
  const class_index classes{training.labels};
  const std::vector<std::size_t> sample =
      choose_landmarks(classes.of_item, std::clamp<std::size_t>(4 * classes.size(), 96, 512), seed);
  const std::vector<std::size_t> all = indexes(0, sample.size());
  const auto centred = [](const matrix<float>& distances) {
    Eigen::MatrixXd kernel = centred_kernel{distances}.values;
    kernel.diagonal().setZero();
    return kernel;
  };
  matrix<float> distances{sample.size(), sample.size()};
  for (const std::size_t row : all) {
    for (const std::size_t column : all)
      distances(row, column) = classes.of_item[sample[row]] == classes.of_item[sample[column]] ? 0 : 1;
  }
  const Eigen::MatrixXd ideal = centred(distances).normalized();

  const dataset sampled = training.subset(sample);
  const encoded_items items{measure.host, sampled, views};
  std::vector<matrix<float>> measured(views.size());
  measure_views(measure, {&items, all}, {&items, all}, formula,
                [&](std::size_t view, matrix<float>& part) { std::swap(measured[view], part); });
  std::vector<double> alignments(views.size());
  measure.host.run(views.size(), [&](std::size_t view, std::size_t /*lane*/) {
    matrix<float> apart = measured[view];
    hide_self_distances(apart, all);
    const Eigen::MatrixXd kernel = centred(apart);
    const double size = kernel.norm();
    if (size > 1e-6) alignments[view] = std::max(1e-3, kernel.cwiseProduct(ideal).sum() / size);
    views[view].weight = size > 1e-6 ? std::pow(alignments[view], 1.5) / size : 0;
  });

  std::vector<std::size_t> best = indexes(0, views.size());
  std::ranges::stable_sort(best, std::greater{}, [&](std::size_t view) { return alignments[view]; });
  best.resize(std::min(best.size(), most_kept));
  std::ranges::sort(best);
  double total = 0;
  for (const std::size_t view : best) total += views[view].weight;
  std::vector<symbolizer> kept;
  matrix<float> mean{sample.size(), sample.size()};
  for (const std::size_t view : best) {
    double& weight = kept.emplace_back(std::move(views[view])).weight;
    weight = total > 0 ? weight / total : 1 / static_cast<double>(best.size());
    add_weighted(mean, measured[view], weight);
  }
  views = std::move(kept);
  return sample.size() == training.size() ? mean : matrix<float>{};
}

}  // namespace hyperlz::detail
