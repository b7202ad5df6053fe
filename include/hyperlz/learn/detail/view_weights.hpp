#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/learn/detail/kernel.hpp>
#include <hyperlz/learn/detail/self_distance.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/learn/landmarks.hpp>
#include <vector>

namespace hyperlz::detail {

struct view_weighing {
  std::vector<double> weights;
  matrix<float> distances{};  ///< Their weighted mean, if the sample was all the items
};

/// Each view's kernel is scaled to one size, and counts by its alignment with the classes on a sample of the items
/// (Cortes, Mohri and Rostamizadeh, 2012). The weights add up to 1.
inline view_weighing weigh_views(const measurer& measure, const encoded_items& items, const class_index& classes,
                                 const any_distance& formula, std::uint64_t seed) {
  if (items.views() == 1) return {{1}};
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

  std::vector<double> weights(items.views());
  double total = 0;
  row_major<float> sum = row_major<float>::Zero(ideal.rows(), ideal.cols());
  for (std::size_t view = 0; view < weights.size(); ++view) {
    measure_view(measure, {&items, sample}, {&items, sample}, view, formula, distances.view());
    const row_major<float> measured = as_eigen(distances);
    hide_self_distances(distances, all);
    const Eigen::MatrixXd kernel = centred(distances);
    const double size = kernel.norm();
    if (size > 1e-6) total += weights[view] = std::max(1e-3, kernel.cwiseProduct(ideal).sum() / size) / size;
    sum += static_cast<float>(weights[view]) * measured;
  }
  for (double& weight : weights) weight = total > 0 ? weight / total : 1 / static_cast<double>(weights.size());
  if (total == 0 || sample.size() < items.size()) return {weights};
  return {weights, from_eigen<float>(sum / static_cast<float>(total))};
}

}  // namespace hyperlz::detail
