#pragma once

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/random.hpp>
#include <hyperlz/learn/detail/kernel.hpp>
#include <hyperlz/learn/detail/self_distance.hpp>
#include <hyperlz/learn/embedding.hpp>
#include <span>
#include <utility>

namespace hyperlz {
namespace detail {

/// The eigenvectors of the `count` greatest eigenvalues of a symmetric matrix, each scaled by one over the root of its
/// value, or 0 if that is not positive. `times(m)` multiplies it with m. A large one is reduced by subspace iteration.
template <std::invocable<const Eigen::MatrixXd&> Times>
Eigen::MatrixXd leading_axes(Eigen::Index size, const Times& times, Eigen::Index count) {
  const Eigen::Index width = size <= 3 * count + 200 ? size : count + count / 2 + 12;
  Eigen::MatrixXd basis = Eigen::MatrixXd::Identity(size, width);
  random_stream random{0};
  for (Eigen::Index at = 0; at < basis.size() && width < size; ++at) basis(at) = random.uniform() - 0.5;
  for (int round = 0; round < 16 && width < size; ++round) {
    basis = Eigen::HouseholderQR<Eigen::MatrixXd>{times(basis)}.householderQ() * Eigen::MatrixXd::Identity(size, width);
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum{basis.transpose() * times(basis)};
  const Eigen::ArrayXd values = spectrum.eigenvalues().tail(count).reverse();
  const Eigen::VectorXd scales = (values > 1e-9 * std::abs(values(0))).select(values.rsqrt(), 0);
  return basis * (spectrum.eigenvectors().rightCols(count).rowwise().reverse() * scales.asDiagonal());
}

}  // namespace detail

HYPERLZ_IMPL classical_scaling classical_scaling::fit(matrix<float> distances, std::span<const std::size_t> references,
                                                      std::size_t dimensions) {
  if (dimensions == 0 || references.empty() || references.size() != distances.columns())
    throw input_error{"an embedding needs a dimension, and one reference a column"};
  detail::hide_self_distances(distances, references);
  for (float& distance : distances.values()) distance *= distance / 2;
  const detail::centred_kernel kernel{distances};
  Eigen::MatrixXd among = kernel.values(std::vector<std::size_t>{references.begin(), references.end()}, Eigen::all);
  among.rowwise() -= among.colwise().mean().eval();
  among = ((among + among.transpose()) / 2).eval();
  const auto times = [&](const Eigen::MatrixXd& basis) -> Eigen::MatrixXd { return among * basis; };
  const auto count = static_cast<Eigen::Index>(std::min(dimensions, references.size()));
  Eigen::MatrixXd axes = detail::leading_axes(among.rows(), times, count);
  // Centring a new item's row, and going from kernel to distance, fold into the weights.
  axes.rowwise() -= axes.colwise().mean().eval();
  const Eigen::RowVectorXd constant = -kernel.column_means * axes;
  return {detail::from_eigen<double>(-axes), {constant.begin(), constant.end()}};
}

HYPERLZ_IMPL matrix<double> classical_scaling::operator()(matrix<float> distances) const {
  for (float& distance : distances.values()) distance *= distance / 2;
  return detail::affine_map(distances, weights, offsets);
}

HYPERLZ_IMPL matrix<double> embed(matrix<float> distances, std::span<const std::size_t> references,
                                  std::size_t dimensions) {
  const classical_scaling place = classical_scaling::fit(distances, references, dimensions);
  detail::hide_self_distances(distances, references);
  return place(std::move(distances));
}

HYPERLZ_IMPL void project_to_plane(matrix<double>& points, matrix<double>& others) {
  const Eigen::RowVectorXd mean = detail::as_eigen(points).colwise().mean();
  const Eigen::MatrixXd centred = detail::as_eigen(points).rowwise() - mean;
  // The covariance matrix is never formed, since it may be far larger than the points.
  const auto times = [&](const Eigen::MatrixXd& basis) -> Eigen::MatrixXd {
    return centred.transpose() * (centred * basis);
  };
  Eigen::MatrixXd axes = detail::leading_axes(centred.cols(), times, std::min<Eigen::Index>(2, centred.cols()));
  for (auto axis : axes.colwise()) axis.normalize();
  points = detail::from_eigen<double>((centred * axes).eval());
  others = detail::from_eigen<double>(((detail::as_eigen(others).rowwise() - mean) * axes).eval());
}

}  // namespace hyperlz
