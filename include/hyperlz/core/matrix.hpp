#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/core/error.hpp>
#include <limits>
#include <span>
#include <string>
#include <type_traits>

namespace hyperlz {

/// A row-major view of memory that someone else owns. Row `i` starts at `data() + i * stride()`.
template <class T>
class matrix_view {
 public:
  using value_type = std::remove_const_t<T>;

  matrix_view() = default;
  HYPERLZ_HOST_DEVICE matrix_view(T* data, std::size_t rows, std::size_t columns, std::size_t stride)
      : data_{data}, rows_{rows}, columns_{columns}, stride_{stride} {}
  HYPERLZ_HOST_DEVICE matrix_view(T* data, std::size_t rows, std::size_t columns)
      : matrix_view{data, rows, columns, columns} {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  HYPERLZ_HOST_DEVICE matrix_view(matrix_view<Mutable> other)
      : matrix_view{other.data(), other.rows(), other.columns(), other.stride()} {}

  [[nodiscard]] HYPERLZ_HOST_DEVICE T* data() const { return data_; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t rows() const { return rows_; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t columns() const { return columns_; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t stride() const { return stride_; }

  HYPERLZ_HOST_DEVICE T& operator()(std::size_t row, std::size_t column) const { return data_[row * stride_ + column]; }
  [[nodiscard]] std::span<T> row(std::size_t index) const { return {data_ + index * stride_, columns_}; }

  /// The `rows` by `columns` part whose first entry is (`top`, `left`).
  [[nodiscard]] matrix_view block(std::size_t top, std::size_t left, std::size_t rows, std::size_t columns) const {
    return {data_ + top * stride_ + left, rows, columns, stride_};
  }

 private:
  T* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
};

/// A dense row-major matrix.
template <class T>
  requires std::is_arithmetic_v<T>
class matrix {
 public:
  using value_type = T;

  matrix() = default;
  matrix(std::size_t rows, std::size_t columns, T value = T{})
      : rows_{rows}, columns_{columns}, values_(checked_size(rows, columns), value) {}

  explicit matrix(matrix_view<const T> source) : matrix{for_overwrite(source.rows(), source.columns())} {
    for (std::size_t index = 0; index < rows_; ++index) std::ranges::copy(source.row(index), row(index).begin());
  }

  /// A matrix whose entries are yet to be written.
  [[nodiscard]] static matrix for_overwrite(std::size_t rows, std::size_t columns) {
    matrix result;
    result.values_.resize(checked_size(rows, columns));
    result.rows_ = rows;
    result.columns_ = columns;
    return result;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::span<T> values() { return values_; }
  [[nodiscard]] std::span<const T> values() const { return values_; }
  [[nodiscard]] matrix_view<T> view() { return {values_.data(), rows_, columns_}; }
  [[nodiscard]] matrix_view<const T> view() const { return {values_.data(), rows_, columns_}; }
  [[nodiscard]] std::span<T> row(std::size_t index) { return view().row(index); }
  [[nodiscard]] std::span<const T> row(std::size_t index) const { return view().row(index); }

  T& operator()(std::size_t row, std::size_t column) { return view()(row, column); }
  const T& operator()(std::size_t row, std::size_t column) const { return view()(row, column); }

  friend bool operator==(const matrix&, const matrix&) = default;

 private:
  static std::size_t checked_size(std::size_t rows, std::size_t columns) {
    constexpr std::size_t most = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T);
    if (columns != 0 && rows > most / columns) {
      throw limit_error{"a " + std::to_string(rows) + " by " + std::to_string(columns) +
                        " matrix is larger than the address space"};
    }
    return rows * columns;
  }

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  detail::buffer<T> values_;
};

}  // namespace hyperlz
