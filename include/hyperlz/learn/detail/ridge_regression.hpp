#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/learn/detail/dense_product.hpp>
#include <hyperlz/learn/detail/eigensystem.hpp>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

// Ridge regression on a kernel, in the three forms that suit how many of the items are landmarks.
namespace hyperlz::detail {

/// The size of a kernel's noise, going by its negative eigenvalues. The few most negative may be bias instead.
inline double noise_in(const Eigen::ArrayXd& values) {
  std::vector<double> sizes;
  for (const double value : values) {
    if (value < 0) sizes.push_back(-value);
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 0 : std::min(sizes.back(), 2 * sizes[sizes.size() / 2]);
}

struct ridge_solution {
  Eigen::MatrixXd weights;
  Eigen::MatrixXd held_out;  ///< Each item's targets, as predicted without it

  /// The same with weights on other features, which `change` makes from these.
  [[nodiscard]] ridge_solution through(const Eigen::MatrixXd& change) && {
    return {change * weights, std::move(held_out)};
  }
};

/// Ridge regression in the eigenvectors U, with eigenvalues w, of a kernel. Its penalty is the one with the
/// least leave-one-out error. Its weights are the shrunken coordinates diag(1 / (w + α)) Uᵀ Y.
inline ridge_solution ridge_coordinates(const executor_ref& exec, const Eigen::MatrixXd& vectors,
                                        const Eigen::ArrayXd& values, const Eigen::MatrixXd& targets,
                                        double least_penalty = 0) {
  const Eigen::MatrixXd projected = dense_product(exec, vectors.transpose(), targets);
  const auto count = static_cast<double>(targets.rows());
  const double mean = values.sum() / count;
  if (!(mean > 0)) return {Eigen::MatrixXd::Zero(vectors.cols(), targets.cols()), 0 * targets};

  const Eigen::ArrayXd penalties = (mean * Eigen::pow(10, Eigen::ArrayXd::LinSpaced(13, -3, 3))).max(least_penalty);
  Eigen::MatrixXd kept{values.size(), penalties.size()};
  for (Eigen::Index at = 0; at < penalties.size(); ++at) kept.col(at) = values / (values + penalties(at));
  const Eigen::ArrayXXd freedom = 1 - 1 / count - dense_product(exec, vectors.cwiseAbs2(), kept).array();
  double least_error = HUGE_VAL;
  double best = mean;
  Eigen::MatrixXd held_out = 0 * targets;
  for (Eigen::Index at = 0; at < penalties.size(); ++at) {
    const Eigen::MatrixXd fitted = dense_product(exec, vectors, kept.col(at).asDiagonal() * projected);
    const Eigen::MatrixXd misses = (targets - fitted).array().colwise() / freedom.col(at);
    if (const double error = misses.squaredNorm(); error < least_error) {
      std::tie(least_error, best) = std::pair{error, penalties(at)};
      held_out = targets - misses;
    }
  }
  return {(values > 1e-9 * mean).select(1 / (values + best), 0).matrix().asDiagonal() * projected, held_out};
}

/// With few landmarks, an item's row does better as its features.
inline ridge_solution fit_rows(const executor_ref& exec, const Eigen::MatrixXd& features,
                               const Eigen::MatrixXd& targets, double least_penalty = 0) {
  const eigensystem<double> spectrum{exec, dense_product(exec, features.transpose(), features)};
  const Eigen::ArrayXd values = spectrum.values.max(0.0);
  const Eigen::VectorXd inverse_lengths = (values > 1e-12 * values.maxCoeff()).select(values.rsqrt(), 0);
  const Eigen::MatrixXd vectors = dense_product(exec, features, spectrum.vectors * inverse_lengths.asDiagonal());
  return ridge_coordinates(exec, vectors, values, targets, least_penalty)
      .through(spectrum.vectors * values.sqrt().matrix().asDiagonal());
}

/// An LZ kernel is not positive definite, so its negative eigenvalues are clipped to 0. They show how large its
/// noise is, and a smaller penalty would amplify that in the positive ones near 0.
inline ridge_solution fit_square(const executor_ref& exec, const Eigen::MatrixXd& kernel,
                                 const Eigen::MatrixXd& targets) {
  // The distances have single precision, and the least penalty is far above its error.
  const eigensystem<float> spectrum{exec, (kernel + kernel.transpose()) / 2};
  return ridge_coordinates(exec, spectrum.vectors, spectrum.values.max(0.0), targets, noise_in(spectrum.values))
      .through(spectrum.vectors);
}

/// Nyström's features give `fit_square`'s result when all items are landmarks, so accuracy does not jump when a few
/// are not. A tenth of the noise keeps the eigenvalues near 0 from blowing those few up.
inline ridge_solution fit_nystrom(const executor_ref& exec, const Eigen::MatrixXd& kernel,
                                  std::span<const std::size_t> references, const Eigen::MatrixXd& targets) {
  Eigen::MatrixXd among = kernel(std::vector<std::size_t>{references.begin(), references.end()}, Eigen::all);
  among.rowwise() -= among.colwise().mean().eval();
  const eigensystem<float> spectrum{exec, (among + among.transpose()) / 2};
  const double noise = noise_in(spectrum.values);
  std::vector<Eigen::Index> positive;
  for (Eigen::Index at = 0; at < spectrum.values.size(); ++at) {
    if (spectrum.values(at) > 1e-6 * std::abs(spectrum.values.maxCoeff())) positive.push_back(at);
  }
  if (positive.empty()) return {Eigen::MatrixXd::Zero(kernel.cols(), targets.cols()), 0 * targets};
  const Eigen::MatrixXd axes =
      spectrum.vectors(Eigen::all, positive) * (spectrum.values(positive) + noise / 10).rsqrt().matrix().asDiagonal();
  return fit_rows(exec, dense_product(exec, kernel, axes), targets, noise).through(axes);
}

}  // namespace hyperlz::detail
