#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/learn/detail/calibration.hpp>
#include <hyperlz/learn/detail/kernel.hpp>
#include <hyperlz/learn/detail/ridge_regression.hpp>
#include <hyperlz/learn/detail/self_distance.hpp>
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

  auto [on_kernel, held_out] = distances.rows() == references.size() ? detail::fit_square(exec, kernel.values, targets)
                               : distances.rows() < 2 * references.size()
                                   ? detail::fit_nystrom(exec, kernel.values, references, targets)
                                   : detail::fit_rows(exec, kernel.values, targets);
  // Centring a new item's row, and going from kernel to distance, fold into the weights.
  on_kernel.rowwise() -= on_kernel.colwise().mean().eval();
  const Eigen::RowVectorXd constant = shares - kernel.column_means * on_kernel;
  // A ridge shrinks each score toward its class's share, and would seldom let a rare class win.
  constexpr double balance = 0.3;
  const Eigen::RowVectorXd lifts =
      (shares.array() > 0).select((shares.array() * static_cast<double>(class_count)).pow(-balance), 0);
  const Eigen::RowVectorXd offsets = constant.cwiseProduct(lifts);
  return {
      detail::from_eigen<double>(-on_kernel * lifts.asDiagonal()),
      {offsets.begin(), offsets.end()},
      detail::fit_sharpness(detail::from_eigen<double>((held_out.rowwise() + shares) * lifts.asDiagonal()), classes)};
}

HYPERLZ_IMPL matrix<double> kernel_ridge::scores(const matrix<float>& distances) const {
  return detail::affine_map(distances, weights, offsets);
}

}  // namespace hyperlz
