#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/learn/detail/kernel.hpp>
#include <hyperlz/learn/detail/ridge_regression.hpp>
#include <hyperlz/learn/kernel_ridge.hpp>
#include <span>
#include <vector>

namespace hyperlz {

HYPERLZ_IMPL kernel_ridge kernel_ridge::fit(matrix<float> distances, std::span<const std::size_t> references,
                                            std::span<const std::uint32_t> classes, std::size_t class_count,
                                            const executor_ref& exec) {
  detail::hide_self_distances(distances, references);
  const detail::centred_kernel kernel{distances};
  Eigen::MatrixXd targets = Eigen::MatrixXd::Zero(kernel.values.rows(), static_cast<Eigen::Index>(class_count));
  for (Eigen::Index item = 0; item < targets.rows(); ++item) targets(item, classes[static_cast<std::size_t>(item)]) = 1;
  const Eigen::RowVectorXd shares = targets.colwise().mean();
  targets.rowwise() -= shares;

  Eigen::MatrixXd on_kernel = distances.rows() == references.size() ? detail::fit_square(exec, kernel.values, targets)
                              : distances.rows() < 2 * references.size()
                                  ? detail::fit_nystrom(exec, kernel.values, references, targets)
                                  : detail::fit_rows(exec, kernel.values, targets);
  // Centring a new item's row, and going from kernel to distance, fold into the weights.
  on_kernel.rowwise() -= on_kernel.colwise().mean().eval();
  const Eigen::RowVectorXd constant = shares - kernel.column_means * on_kernel;
  return {detail::from_eigen<double>(-on_kernel), {constant.begin(), constant.end()}};
}

HYPERLZ_IMPL std::vector<std::uint32_t> kernel_ridge::predict(const matrix<float>& distances) const {
  const Eigen::MatrixXd scores = detail::as_eigen(distances).cast<double>() * detail::as_eigen(weights);
  std::vector<std::uint32_t> classes(distances.rows());
  for (std::size_t item = 0; item < classes.size(); ++item) {
    const auto score = [&, this](std::uint32_t group) {
      return scores(static_cast<Eigen::Index>(item), group) + offsets[group];
    };
    for (std::uint32_t group = 1; group < offsets.size(); ++group)
      classes[item] = score(group) > score(classes[item]) ? group : classes[item];
  }
  return classes;
}

}  // namespace hyperlz
