#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>
#include <hyperlz/core/float16.hpp>
#include <hyperlz/core/matrix.hpp>
#include <type_traits>
#include <vector>

// CUDA's own types, known here by name so that no CPU program needs its headers.
struct __half;         // NOLINT(*-reserved-identifier,readability-identifier-naming)
struct __nv_bfloat16;  // NOLINT(*-reserved-identifier,readability-identifier-naming)

namespace hyperlz::detail {

enum class number_format : std::uint8_t { none, float16, bfloat16, float32, float64 };

template <class T>
consteval number_format number_format_of() {
  using enum number_format;
#if defined(__STDCPP_FLOAT16_T__) && defined(__STDCPP_BFLOAT16_T__)
  if (std::same_as<T, decltype(0.0F16)>) return float16;
  if (std::same_as<T, decltype(0.0BF16)>) return bfloat16;
#endif
  if (std::same_as<T, hyperlz::float16> || std::same_as<T, __half>) return float16;
  if (std::same_as<T, hyperlz::bfloat16> || std::same_as<T, __nv_bfloat16>) return bfloat16;
  if (std::same_as<T, float>) return float32;
  return std::same_as<T, double> ? float64 : none;
}

HYPERLZ_BEGIN_EITHER_SIDE

/// A caller's points of any precision.
struct point_source {
  const void* data = nullptr;
  std::size_t size = 0;
  std::size_t dimensions = 0;
  std::size_t stride = 0;
  number_format format = number_format::float64;
  const double* row_scales = nullptr;  ///< If given, a factor for each point

  point_source() = default;
  template <class Real>
  explicit point_source(matrix_view<Real> points)
      : data{points.data()},
        size{points.rows()},
        dimensions{points.columns()},
        stride{points.stride()},
        format{number_format_of<std::remove_const_t<Real>>()} {}

  /// Calls `visit(values)` with a pointer of their type, so that a loop need not ask for each.
  HYPERLZ_NO_SIDE_CHECK
  template <class Visit>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE auto with_values(const Visit& visit) const {
    if (format == number_format::float64) return visit(static_cast<const double*>(data));
    if (format == number_format::float32) return visit(static_cast<const float*>(data));
    if (format == number_format::float16) return visit(static_cast<const float16*>(data));
    return visit(static_cast<const bfloat16*>(data));
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE double row_scale(std::size_t point) const {
    return row_scales != nullptr ? row_scales[point] : 1;
  }

  HYPERLZ_HOST_DEVICE double operator()(std::size_t point, std::size_t dimension) const {
    return with_values([&, this](const auto* values) { return widen(values[point * stride + dimension]); }) *
           row_scale(point);
  }

  template <class Number>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE static double widen(Number value) {
    return static_cast<std::conditional_t<std::is_class_v<Number>, float, double>>(value);
  }

  [[nodiscard]] std::size_t value_bytes() const {
    return with_values([](const auto* values) { return sizeof *values; });
  }
  [[nodiscard]] std::size_t bytes() const { return ((size - 1) * stride + dimensions) * value_bytes(); }

  [[nodiscard]] point_source part(std::size_t first, std::size_t count) const {
    point_source some = *this;
    some.data = static_cast<const std::byte*>(data) + first * stride * value_bytes();
    some.size = count;
    if (row_scales != nullptr) some.row_scales += first;
    return some;
  }
};

HYPERLZ_END_EITHER_SIDE

/// Optional results for each point. `to_nearest` needs `nearest`, and the second needs both.
struct point_outputs {
  std::uint32_t* nearest = nullptr;
  std::uint32_t* second = nullptr;
  double* to_nearest = nullptr;  ///< Squared, as is the next
  double* to_second = nullptr;
  double* to_all = nullptr;   ///< Not squared: a row of the distances to all centres, in double passes
  bool is_on_device = false;  ///< They lie in device memory, for a single rank
};

inline std::vector<std::uint32_t> label_storage(std::size_t points) {
  std::vector<std::uint32_t> labels;
  labels.reserve(points);
  ask_for_huge_pages(labels.data(), points * sizeof(std::uint32_t));
  labels.resize(points);
  return labels;
}

}  // namespace hyperlz::detail
