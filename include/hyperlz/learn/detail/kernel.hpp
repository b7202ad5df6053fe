#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

template <class T>
using row_major = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
Eigen::Map<const row_major<T>> as_eigen(const matrix<T>& values) {
  return {values.values().data(), static_cast<Eigen::Index>(values.rows()),
          static_cast<Eigen::Index>(values.columns())};
}

template <class T, class Expression>
matrix<T> from_eigen(const Expression& values) {
  auto result =
      matrix<T>::for_overwrite(static_cast<std::size_t>(values.rows()), static_cast<std::size_t>(values.cols()));
  Eigen::Map<row_major<T>>{result.values().data(), values.rows(), values.cols()} = values.template cast<T>();
  return result;
}

/// Each row of `distances` times `weights`, plus `offsets`.
inline matrix<double> affine_map(const matrix<float>& distances, const matrix<double>& weights,
                                 std::span<const double> offsets) {
  Eigen::MatrixXd result = as_eigen(distances).cast<double>() * as_eigen(weights);
  result.rowwise() += Eigen::Map<const Eigen::RowVectorXd>{offsets.data(), result.cols()};
  return from_eigen<double>(result);
}

/// 1 − d, with the mean of each row and then of each column taken away.
struct centred_kernel {
  Eigen::MatrixXd values;
  Eigen::RowVectorXd column_means;

  explicit centred_kernel(const matrix<float>& distances) : values{-as_eigen(distances).cast<double>()} {
    values.colwise() -= values.rowwise().mean().eval();
    column_means = values.colwise().mean();
    values.rowwise() -= column_means;
  }
};

}  // namespace hyperlz::detail
