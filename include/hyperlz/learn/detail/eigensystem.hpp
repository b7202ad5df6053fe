#pragma once

#include <Eigen/Core>
#include <Eigen/Householder>
#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/simd/registers.hpp>
#include <limits>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// All eigenvalues of a symmetric matrix, in no order, and its eigenvectors by column.
///
/// It is the usual reduction by reflections and then implicit QR. Eigen's solver applies each step to the whole
/// matrix of vectors, which is bound by memory. Here the steps are recorded, and each lane replays them on a strip of
/// rows that stays in its cache.
template <std::floating_point Real>
class eigensystem {
 public:
  Eigen::ArrayXd values;
  Eigen::MatrixXd vectors;

  eigensystem(const executor_ref& exec, const Eigen::MatrixXd& symmetric)
      : values(symmetric.rows()),
        vectors(symmetric.rows(), symmetric.rows()),
        size_{static_cast<std::size_t>(symmetric.rows())},
        stride_{divide_up(size_, strip_rows) * strip_rows},
        rows_(size_ * stride_, 0),
        factors_(size_),
        beside_(size_) {
    for (Eigen::Index at = 0; at < symmetric.cols(); ++at)
      map(row(static_cast<std::size_t>(at)), at + 1) = symmetric.col(at).head(at + 1).cast<Real>();
    reduce();
    diagonalize();
    exec.run(stride_ / strip_rows,
             [&, this](std::size_t strip, std::size_t /*lane*/) { write_vectors(strip * strip_rows); });
  }

 private:
  static constexpr std::size_t strip_rows = 256 / sizeof(Real);

  /// Rotations of the columns `first` and `first + 1`, then of the next two, and so on.
  struct sweep {
    std::size_t first;
    std::vector<std::array<Real, 2>> cosine_and_sine;
  };

  static auto map(Real* data, std::integral auto count) {
    return Eigen::Map<Eigen::Matrix<Real, Eigen::Dynamic, 1>>{data, static_cast<Eigen::Index>(count)};
  }

  Real* row(std::size_t number) { return &rows_[number * stride_]; }

  /// From the last row up, each is reflected into its last place before the diagonal, and then holds the reflection.
  /// One pass over the rest applies a reflection and multiplies by the next.
  void reduce() {
    buffer<Real> previous(stride_, 0);
    buffer<Real> change(stride_, 0);
    buffer<Real> product(stride_, 0);
    for (std::size_t last = size_; last-- > 0;) {
      auto next = map(row(last), last + 1);
      next -= previous[last] * map(change.data(), last + 1) + change[last] * map(previous.data(), last + 1);
      values(static_cast<Eigen::Index>(last)) = std::exchange(row(last)[last], 0);
      if (last == 0) break;
      Real kept = 0;
      auto reflection = map(row(last), last).reverse();
      reflection.makeHouseholderInPlace(factors_[last], kept);
      reflection(0) = 1;
      beside_[last - 1] = kept;

      std::ranges::fill(product, 0);
      call_widest([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
        for (std::size_t at = 0; at < last; ++at)
          update_and_multiply<Bytes>(row(at), at, previous.data(), change.data(), row(last), product.data());
      });
      auto scaled = map(product.data(), last) *= factors_[last];
      map(change.data(), last) = scaled - factors_[last] / 2 * scaled.dot(map(row(last), last)) * map(row(last), last);
      std::copy_n(row(last), last, previous.begin());
    }
  }

  /// For one row of the lower triangle: subtracts u·vᵀ + v·uᵀ, and adds its part of the matrix times `x` to `y`.
  template <std::size_t Bytes>
  HYPERLZ_INLINE static void update_and_multiply(Real* entries, std::size_t diagonal, const Real* u, const Real* v,
                                                 const Real* x, Real* y) {
    using part = simd<Real, Bytes>;
    const part own_u = filled<Bytes>(u[diagonal]);
    const part own_v = filled<Bytes>(v[diagonal]);
    const part own_x = filled<Bytes>(x[diagonal]);
    part sums = filled<Bytes>(Real{0});
    std::size_t at = 0;
    for (; at + part::size <= diagonal; at += part::size) {
      const part entry = part::load(entries + at) - own_u * part::load(v + at) - own_v * part::load(u + at);
      entry.store(entries + at);
      sums = sums + entry * part::load(x + at);
      (part::load(y + at) + entry * own_x).store(y + at);
    }
    Real sum = 0;
    for (std::size_t element = 0; element < part::size; ++element) sum += sums.raw()[element];
    for (; at <= diagonal; ++at) {
      entries[at] -= u[diagonal] * v[at] + v[diagonal] * u[at];
      sum += entries[at] * x[at];
      y[at] += at < diagonal ? entries[at] * x[diagonal] : 0;
    }
    y[diagonal] += sum;
  }

  /// Golub and Van Loan's algorithm 8.3.3, with Wilkinson's shift.
  void diagonalize() {
    double* diagonal = values.data();
    double scale = 0;
    for (std::size_t at = 0; at < size_; ++at) scale = std::max(scale, std::abs(diagonal[at]) + std::abs(beside_[at]));
    const auto is_joined = [&, this](std::size_t at) {
      return std::abs(beside_[at]) > std::numeric_limits<Real>::epsilon() / 16 * scale;
    };
    for (std::size_t last = std::max<std::size_t>(size_, 1) - 1; last != 0;) {
      std::size_t first = last;
      while (first != 0 && is_joined(first - 1)) --first;
      if (first == last) {
        --last;
        continue;
      }
      const double half_gap = (diagonal[last - 1] - diagonal[last]) / 2;
      const double coupling = beside_[last - 1];
      double x = diagonal[first] - diagonal[last] +
                 coupling * coupling / (half_gap + std::copysign(std::hypot(half_gap, coupling), half_gap));
      double bulge = beside_[first];
      sweep& steps = sweeps_.emplace_back(sweep{first, std::vector<std::array<Real, 2>>(last - first)});
      for (std::size_t at = first; at < last; ++at) {
        const double length = std::sqrt(x * x + bulge * bulge);
        const double c = length > 0 ? x / length : 1;
        const double s = length > 0 ? bulge / length : 0;
        steps.cosine_and_sine[at - first] = {static_cast<Real>(c), static_cast<Real>(s)};
        if (at != first) beside_[at - 1] = length;
        const double moved = s * (diagonal[at + 1] - diagonal[at]) + 2 * c * beside_[at];
        diagonal[at] += s * moved;
        diagonal[at + 1] -= s * moved;
        x = beside_[at] = c * moved - beside_[at];
        bulge = s * beside_[at + 1];
        beside_[at + 1] *= c;
      }
    }
  }

  void write_vectors(std::size_t top) {
    buffer<Real> strip(size_ * strip_rows, 0);
    const std::size_t height = std::min(strip_rows, size_ - top);
    for (std::size_t at = 0; at < height; ++at) strip[(top + at) * strip_rows + at] = 1;
    call_widest([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      for (std::size_t first = 0; first < height; first += 4 * Bytes / sizeof(Real)) {
        for (std::size_t last = size_; last-- > 1;) reflect<Bytes>(&strip[first], row(last), last, factors_[last]);
        for (const sweep& steps : sweeps_) rotate<Bytes>(&strip[steps.first * strip_rows + first], steps);
      }
    });
    const Eigen::Map<Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>> all{strip.data(), strip_rows, vectors.cols()};
    const auto count = static_cast<Eigen::Index>(height);
    vectors.middleRows(static_cast<Eigen::Index>(top), count) = all.topRows(count).template cast<double>();
  }

  // These two take four registers of rows.

  template <std::size_t Bytes>
  HYPERLZ_INLINE static void reflect(Real* strip, const Real* reflection, std::size_t count, Real factor) {
    using part = simd<Real, Bytes>;
    const part zero = filled<Bytes>(Real{0});
    std::array<part, 4> sums{zero, zero, zero, zero};
    for (std::size_t at = 0; at < count; ++at) {
      const part weight = filled<Bytes>(reflection[at]);
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < 4; ++i)
        sums[i] = sums[i] + weight * part::load(strip + at * strip_rows + i * part::size);
    }
    for (std::size_t at = 0; at < count; ++at) {
      const part weight = filled<Bytes>(factor * reflection[at]);
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < 4; ++i) {
        Real* place = strip + at * strip_rows + i * part::size;
        (part::load(place) - weight * sums[i]).store(place);
      }
    }
  }

  template <std::size_t Bytes>
  HYPERLZ_INLINE static void rotate(Real* column, const sweep& steps) {
    using part = simd<Real, Bytes>;
    std::array<part, 4> carried;  // NOLINT(*-member-init): set just below
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < 4; ++i) carried[i] = part::load(column + i * part::size);
    for (const auto& [cosine, sine] : steps.cosine_and_sine) {
      const part c = filled<Bytes>(cosine);
      const part s = filled<Bytes>(sine);
      HYPERLZ_UNROLL
      for (std::size_t i = 0; i < 4; ++i) {
        const part next = part::load(column + strip_rows + i * part::size);
        (c * carried[i] + s * next).store(column + i * part::size);
        carried[i] = c * next - s * carried[i];
      }
      column += strip_rows;
    }
    HYPERLZ_UNROLL
    for (std::size_t i = 0; i < 4; ++i) carried[i].store(column + i * part::size);
  }

  std::size_t size_;
  std::size_t stride_;
  buffer<Real> rows_;
  std::vector<Real> factors_;   ///< Of the reflections
  std::vector<double> beside_;  ///< The entries beside the diagonal
  std::vector<sweep> sweeps_;
};

}  // namespace hyperlz::detail
