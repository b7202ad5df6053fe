#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/simd/registers.hpp>

namespace hyperlz::detail {

/// Writes a strip of rows times four columns to `totals`. Both are stored by column.
template <std::size_t Bytes>
HYPERLZ_INLINE void multiply_strip(const double* strip, const std::array<const double*, 4>& columns, std::size_t depth,
                                   std::size_t strip_rows, double* totals) {
  using part = simd<double, Bytes>;
  for (std::size_t top = 0; top < strip_rows; top += 2 * part::size) {
    std::array<part, 8> sums;  // NOLINT(*-member-init): set just below
    HYPERLZ_UNROLL
    for (part& sum : sums) sum = filled<Bytes>(0.0);
    for (std::size_t at = 0; at < depth; ++at) {
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = sums[i] +
                  part::load(strip + at * strip_rows + top + i % 2 * part::size) * filled<Bytes>(columns[i / 2][at]);
    }
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i].store(totals + i / 2 * strip_rows + top + i % 2 * part::size);
  }
}

/// A large product on all lanes and in the widest registers. Eigen has those only if the whole program is compiled
/// for them.
template <class Left>
Eigen::MatrixXd dense_product(const executor_ref& exec, const Eigen::MatrixBase<Left>& left,
                              const Eigen::MatrixXd& right) {
  constexpr Eigen::Index rows = 64;
  constexpr Eigen::Index most_depth = 512;
  Eigen::MatrixXd result = Eigen::MatrixXd::Zero(left.rows(), right.cols());
  exec.run(divide_up<std::size_t>(static_cast<std::size_t>(left.rows()), rows), [&](std::size_t task,
                                                                                    std::size_t /*lane*/) {
    const Eigen::Index top = static_cast<Eigen::Index>(task) * rows;
    const Eigen::Index height = std::min(rows, left.rows() - top);
    buffer<double> strip(rows * most_depth, 0);
    Eigen::Matrix<double, rows, 4> totals;
    for (Eigen::Index first = 0; first < left.cols(); first += most_depth) {
      const Eigen::Index depth = std::min(most_depth, left.cols() - first);
      Eigen::Map<Eigen::MatrixXd>{strip.data(), rows, depth}.topRows(height) = left.block(top, first, height, depth);
      for (Eigen::Index column = 0; column < right.cols(); column += 4) {
        const Eigen::Index width = std::min<Eigen::Index>(4, right.cols() - column);
        const auto start = [&](Eigen::Index at) { return &right(first, column + std::min(at, width - 1)); };
        call_widest([&]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
          multiply_strip<Bytes>(strip.data(), {start(0), start(1), start(2), start(3)}, static_cast<std::size_t>(depth),
                                rows, totals.data());
        });
        result.block(top, column, height, width) += totals.topLeftCorner(height, width);
      }
    }
  });
  return result;
}

}  // namespace hyperlz::detail
