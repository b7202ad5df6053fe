#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/point_rows.hpp>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/float16.hpp>

// Products of 16-bit numbers give a lower bound on half the squared distance from a point to each centre. The lowest
// few are the point's shortlist.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

/// What a bound needs beside two narrow rows: it is the sum of their `base`, less their product times both `unit`.
struct alignas(16) narrow_terms {
  float unit = 0;
  float base = 1e37F;  ///< Half the squared length, less `slack`. By default it pads the centres, and is never near.
  float slack = 0;     ///< The row's part of the greatest error
};

/// Writes a row at a length of 32,000, at which no product of two overflows 32 bits, and zeros up to `padded`.
///
/// If rounding moves x by r and c by s, it moves x·c by at most r|c| + s|x| + rs. That is at most the sum of
/// (r²/ρ + ρ|x|² + r²)/2 and its like for c, for any ρ. The bound is tight when ρ is the usual relative error.
HYPERLZ_NO_SIDE_CHECK
template <class Loops, class Format, class Row>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE narrow_terms narrow_row(const Row& row, std::size_t dimensions, std::size_t padded,
                                                           typename Format::number* out) {
  const float square = Loops::sum(dimensions, [&](std::size_t at) HYPERLZ_INLINE_LAMBDA { return row(at) * row(at); });
  const bool is_in_range = square < 1e30F;
  const std::size_t used = is_in_range ? dimensions : 0;
  const float unit = sqrtf(greater(square, 1e-26F)) / 32000;
  const float factor = 1 / unit;
  Loops::fill(out, used, [&](std::size_t at) HYPERLZ_INLINE_LAMBDA { return Format::round(row(at) * factor); });
  Loops::fill(out + used, padded - used, [](std::size_t) HYPERLZ_INLINE_LAMBDA { return typename Format::number{}; });
  if (!is_in_range) return {0, -1e30F, 1e30F};

  const float usual = Format::usual_error(dimensions);
  const float moved = Format::template squared_error<Loops>(row, factor, dimensions) * unit * unit;
  const float by_sums = static_cast<float>(dimensions + 128) * 0x1p-24F;
  const float slack = (moved / usual + usual * square + moved) / 2 + by_sums * square + 1e-30F;
  return {unit, square / 2 - slack, slack};
}

/// A bound whose last bits hold the centre's place among the `key_places` of its class, so that a minimum keeps both.
inline constexpr std::uint32_t key_places = 1024;

/// The centres of one product. They fall into eight classes or more, and each class keeps its lowest keys.
inline constexpr std::uint32_t panel_centres = 8 * key_places;

/// The keys that a class keeps: for a pass, which may miss a third or fourth nearest, and for exact labels.
inline constexpr std::size_t pass_depth = 2;
inline constexpr std::size_t exact_depth = 3;

HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t place_of_key(float key) {
  return same_bits<std::uint32_t>(key) % key_places;
}
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE float bound_of_key(float key) {
  return greater(0.0F, same_bits<float>(same_bits<std::uint32_t>(key) & ~(key_places - 1)));
}

struct shortlist {
  static constexpr std::size_t length = 4;
  static constexpr float unused = 1e36F;

  // NOLINTBEGIN(*-avoid-c-arrays): kernels cannot use std::array
  float bounds[length]{unused, unused, unused, unused};  ///< Ascending
  std::uint32_t centres[length]{};
  // NOLINTEND(*-avoid-c-arrays)
  float floor = unused;  ///< No other centre's bound is lower

  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void offer(float bound, std::uint32_t centre) {
    unrolled<length>([&, this](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      const float old_bound = bounds[at];
      const std::uint32_t old_centre = centres[at];
      const bool is_lower = bound < old_bound;
      bounds[at] = is_lower ? bound : old_bound;
      centres[at] = is_lower ? centre : old_centre;
      bound = is_lower ? old_bound : bound;
      centre = is_lower ? old_centre : centre;
    });
    floor = lesser(floor, bound);
  }
};

struct nearest_centre {
  double square;
  std::uint32_t centre;
};

/// The first of the nearest by `exact_square`. It measures only the centres that the bounds leave in doubt.
HYPERLZ_NO_SIDE_CHECK
template <class Loops>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE nearest_centre find_nearest(const framed_points& source, std::size_t row,
                                                               const shortlist& list, const double* centres,
                                                               std::uint32_t clusters) {
  nearest_centre best{HUGE_VAL, 0};
  const auto is_in_doubt = [&](float bound) { return !(best.square * source.scale * source.scale < 2.0 * bound); };
  // The listed centres come first. Then, if they were not enough, all come.
  for (std::size_t turn = 0; turn < shortlist::length + clusters; ++turn) {
    const bool is_listed = turn < shortlist::length;
    if (is_listed && (list.bounds[turn] >= shortlist::unused || !is_in_doubt(list.bounds[turn]))) continue;
    if (turn == shortlist::length && !is_in_doubt(list.floor)) break;
    const auto centre = is_listed ? list.centres[turn] : static_cast<std::uint32_t>(turn - shortlist::length);
    const double square = exact_square<Loops>(source.points, row, centres + centre * source.points.dimensions);
    if (square < best.square || (square == best.square && centre < best.centre)) best = {square, centre};
  }
  return best;
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
