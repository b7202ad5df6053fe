#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/point_source.hpp>
#include <hyperlz/core/arithmetic.hpp>
#include <type_traits>

// How a team, which is a core's vector registers or a warp, reads one point. Its `Loops` have `fill(out, count, value)`
// and `sum(count, term)`, which gives every member the same total.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

/// Blocks of a fixed length become vector instructions even at -O2.
struct vector_loops {
  static constexpr std::size_t block = 16;

  HYPERLZ_INLINE static bool is_leader() { return true; }

  template <class T, class Value>
  HYPERLZ_INLINE static void fill(T* out, std::size_t count, const Value& value) {
    std::size_t at = 0;
    for (; at + block <= count; at += block) {
      T values[block];  // NOLINT(*-avoid-c-arrays): apart from `out`, which may be what `value` reads
      for (std::size_t i = 0; i < block; ++i) values[i] = value(at + i);
      for (std::size_t i = 0; i < block; ++i) out[at + i] = values[i];
    }
    for (; at < count; ++at) out[at] = value(at);
  }

  template <class Term>
  HYPERLZ_INLINE static auto sum(std::size_t count, const Term& term) {
    decltype(term(0)) parts[block]{};  // NOLINT(*-avoid-c-arrays)
    std::size_t at = 0;
    for (; at + block <= count; at += block) {
      HYPERLZ_KEEP_LOOP
      for (std::size_t i = 0; i < block; ++i) parts[i] += term(at + i);
    }
    for (std::size_t i = 0; i < 8; ++i) parts[i] += parts[i + 8];
    for (std::size_t i = 0; i < 4; ++i) parts[i] += parts[i + 4];
    auto total = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    for (; at < count; ++at) total += term(at);
    return total;
  }
};

/// In the caller's units and in double precision.
HYPERLZ_NO_SIDE_CHECK
template <class Loops>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE double exact_square(const point_source& points, std::size_t row,
                                                       const double* centre) {
  return points.with_values([&, factor = points.row_scale(row)](const auto* values) HYPERLZ_INLINE_LAMBDA {
    return Loops::sum(points.dimensions, [=, own = values + row * points.stride](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      const double gap = point_source::widen(own[at]) * factor - centre[at];
      return gap * gap;
    });
  });
}

/// Points in single precision, as (x − origin) × scale with one rounding.
struct framed_points {
  point_source points;
  const double* shift = nullptr;        ///< origin × scale
  const float* single_shift = nullptr;  ///< The same, and exactly so unless the points are doubles or have scales
  double scale = 1;

  /// Calls `visit(read)`, where `read(row)(dimension)` is a coordinate.
  HYPERLZ_NO_SIDE_CHECK
  template <class Visit>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void with_reader(const Visit& visit) const {
    points.with_values([&, this](const auto* values) HYPERLZ_INLINE_LAMBDA {
      if constexpr (sizeof *values != sizeof(double)) {
        if (points.row_scales == nullptr) return visit(reader(values, single_shift));
      }
      return visit(reader(values, shift));
    });
  }

 private:
  template <class Number, std::floating_point Real>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE auto reader(const Number* values, const Real* offsets) const {
    return [=, this](std::size_t row) HYPERLZ_INLINE_LAMBDA {
      const auto factor = static_cast<Real>(std::same_as<Real, float> ? scale : scale * points.row_scale(row));
      return [=, own = values + row * points.stride](std::size_t at) HYPERLZ_INLINE_LAMBDA {
        using wide = std::conditional_t<std::is_class_v<Number>, float, Number>;
        return static_cast<float>(static_cast<wide>(own[at]) * factor - offsets[at]);
      };
    };
  }
};

/// One point from each run of `stride`, and another one in each pass.
struct point_batch {
  std::uint32_t stride = 1;  ///< A power of two
  std::uint32_t seed = 0;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t size(std::size_t points) const { return points / stride; }

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t row(std::size_t slot) const {
    // Each run goes through all of its points in turn, from a start that no pattern in the data can follow.
    std::uint32_t bits = static_cast<std::uint32_t>(slot) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return slot * stride + (((bits >> 16) + seed) & (stride - 1));
  }
};

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
