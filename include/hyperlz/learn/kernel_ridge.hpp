#pragma once

#include <Eigen/Eigenvalues>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/learn/detail/kernel.hpp>
#include <span>
#include <vector>

namespace hyperlz {
namespace detail {

/// Ridge regression in the eigenvectors U, with eigenvalues w, of a kernel. Its penalty is the one with the
/// least leave-one-out error. Returns the shrunken coordinates diag(1 / (w + α)) Uᵀ Y.
inline Eigen::MatrixXd ridge_coordinates(const Eigen::MatrixXd& vectors, const Eigen::ArrayXd& values,
                                         const Eigen::MatrixXd& targets) {
  const Eigen::MatrixXd projected = vectors.transpose() * targets;
  const Eigen::MatrixXd squares = vectors.array().square();
  const auto count = static_cast<double>(targets.rows());
  const double mean = values.sum() / count;
  if (!(mean > 0)) return Eigen::MatrixXd::Zero(vectors.cols(), targets.cols());
  double least_error = HUGE_VAL;
  double best = mean;
  for (int power = -6; power <= 6; ++power) {
    const double alpha = mean * std::pow(10, power / 2.0);
    const Eigen::VectorXd kept = values / (values + alpha);
    const Eigen::ArrayXd freedom = 1 - 1 / count - (squares * kept).array();
    const double error =
        ((targets - vectors * (kept.asDiagonal() * projected)).array().colwise() / freedom).square().sum();
    if (error < least_error) std::tie(least_error, best) = std::pair{error, alpha};
  }
  return (values > 1e-9 * mean).select(1 / (values + best), 0).matrix().asDiagonal() * projected;
}

}  // namespace detail

/// Kernel ridge regression on one-hot classes, with the kernel 1 − d. Once fitted it is a linear function of
/// an item's distances to the references.
struct kernel_ridge {
  matrix<double> weights;  ///< One row a reference, and one column a class
  std::vector<double> offsets;

  /// `distances` are from all training items to the items `references`: all of them in order, or landmarks.
  /// It takes time in the cube of their number.
  [[nodiscard]] static kernel_ridge fit(matrix<float> distances, std::span<const std::size_t> references,
                                        std::span<const std::uint32_t> classes, std::size_t class_count) {
    detail::hide_self_distances(distances, references);
    const detail::centred_kernel kernel{distances};
    Eigen::MatrixXd targets = Eigen::MatrixXd::Zero(kernel.values.rows(), static_cast<Eigen::Index>(class_count));
    for (Eigen::Index item = 0; item < targets.rows(); ++item)
      targets(item, classes[static_cast<std::size_t>(item)]) = 1;
    const Eigen::RowVectorXd shares = targets.colwise().mean();
    targets.rowwise() -= shares;

    Eigen::MatrixXd on_kernel =
        distances.rows() == distances.columns() ? fit_square(kernel.values, targets) : fit_rows(kernel.values, targets);
    // Centring a new item's row, and going from kernel to distance, fold into the weights.
    on_kernel.rowwise() -= on_kernel.colwise().mean().eval();
    const Eigen::RowVectorXd constant = shares - kernel.column_means * on_kernel;
    return {detail::from_eigen<double>(-on_kernel), {constant.begin(), constant.end()}};
  }

  /// For each row of distances to the references, the class of the highest score; of equals, the first.
  [[nodiscard]] std::vector<std::uint32_t> predict(const matrix<float>& distances) const {
    const Eigen::MatrixXd scores = detail::as_eigen(distances).cast<double>() * detail::as_eigen(weights);
    std::vector<std::uint32_t> classes(distances.rows());
    for (std::size_t item = 0; item < classes.size(); ++item) {
      const auto score = [&](std::uint32_t group) {
        return scores(static_cast<Eigen::Index>(item), group) + offsets[group];
      };
      for (std::uint32_t group = 1; group < offsets.size(); ++group)
        classes[item] = score(group) > score(classes[item]) ? group : classes[item];
    }
    return classes;
  }

 private:
  /// An LZ kernel is not positive definite, so its negative eigenvalues are clipped to 0.
  static Eigen::MatrixXd fit_square(const Eigen::MatrixXd& kernel, const Eigen::MatrixXd& targets) {
    // The distances have single precision, and the least penalty is far above its error.
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> spectrum{((kernel + kernel.transpose()) / 2).cast<float>()};
    const Eigen::MatrixXd vectors = spectrum.eigenvectors().cast<double>();
    return vectors * detail::ridge_coordinates(vectors, spectrum.eigenvalues().cast<double>().array().max(0), targets);
  }

  /// With landmarks, an item's row is its features.
  static Eigen::MatrixXd fit_rows(const Eigen::MatrixXd& features, const Eigen::MatrixXd& targets) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum{features.transpose() * features};
    const Eigen::ArrayXd values = spectrum.eigenvalues().array().max(0);
    const Eigen::VectorXd inverse_lengths = (values > 1e-12 * values.maxCoeff()).select(values.rsqrt(), 0);
    const Eigen::MatrixXd vectors = features * (spectrum.eigenvectors() * inverse_lengths.asDiagonal());
    return spectrum.eigenvectors() *
           (values.sqrt().matrix().asDiagonal() * detail::ridge_coordinates(vectors, values, targets));
  }
};

}  // namespace hyperlz
