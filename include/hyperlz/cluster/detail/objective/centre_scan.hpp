#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundle_layout.hpp>
#include <hyperlz/cluster/detail/objective/smoothing.hpp>
#include <hyperlz/cluster/detail/point_source.hpp>
#include <hyperlz/core/arithmetic.hpp>

namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

template <std::floating_point Real>
HYPERLZ_HOST_DEVICE Real if_less(Real a, Real b, Real yes, Real no) {
  return a < b ? yes : no;
}

/// Which centres a pass needs for a point: those within `margin` of its nearest, or of its second nearest.
template <std::floating_point Real>
struct centre_reach {
  Real margin;
  bool from_second;
};

template <std::floating_point Real>
HYPERLZ_HOST_DEVICE centre_reach<Real> reach_of(const smoothing<Real>& shape, const point_outputs& out) {
  if (shape.tau > 0) return {shape.reach() + shape.gamma, false};
  return {out.to_all != nullptr ? static_cast<Real>(HUGE_VAL) : 0, out.second != nullptr};
}

/// Finds the centres that matter to a bundle of points, and its squared distances from them.
template <class Ops, std::uint32_t Dimensions>
class centre_scan {
  using real = typename Ops::real;
  using packet = typename Ops::packet;

 public:
  HYPERLZ_HOST_DEVICE centre_scan(const centre_table<real>& centres, bool boxed)
      : centres_{centres}, stride_{centres.stride()}, boxed_{boxed}, shortlist_{centres} {}

  /// Roughly in proportion to the time taken so far.
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint64_t work() const { return work_ * width; }

  /// Until the next call, bundles lie inside `box` and look only at the centres that matter there. `table` is as large
  /// as that of all centres, and `numbers` has room for them.
  HYPERLZ_INLINE void narrow_to(const real* box, centre_reach<real> reach, real* table, std::uint32_t* numbers) {
    shortlist_ = centres_;
    std::uint32_t count = 0;
    each_near(box, reach, [&](std::uint32_t centre) HYPERLZ_INLINE_LAMBDA { numbers[count++] = centre; });
    shortlist_ = {table, count, dimensions()};
    numbers_ = numbers;
    for (std::uint32_t dimension = 0; dimension < dimensions(); ++dimension) {
      real* row = table + dimension * stride_;
      Ops::store(Ops::fill(infinity), row + (count - 1) / width * width);
      for (std::uint32_t at = 0; at < count; ++at) row[at] = centres_.coordinates[dimension * stride_ + numbers[at]];
    }
  }

 protected:
  static constexpr std::uint32_t width = Ops::width;
  static constexpr real infinity = static_cast<real>(HUGE_VAL);

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t dimensions() const {
    return Dimensions != 0 ? Dimensions : centres_.dimensions;
  }

  HYPERLZ_HOST_DEVICE static std::uint32_t lowest_bit(std::uint32_t bits) {
    return 63 - leading_zeros(bits & (0 - bits));
  }

  /// Calls `visit(centre, squared distances)` in order, for at least the centres within reach.
  HYPERLZ_NO_SIDE_CHECK
  template <class Visit>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void visit_centres(const real* bundle, centre_reach<real> reach,
                                                        const Visit& visit) {
    if (boxed_ && reach.margin != infinity) {
      return each_near(bundle + (dimensions() + 1) * width, reach,
                       [&, this](std::uint32_t at) HYPERLZ_INLINE_LAMBDA { visit_run<1>(bundle, at, visit); });
    }
    for (std::uint32_t first = 0; first < shortlist_.count; first += Ops::centres_at_once)
      visit_run<Ops::centres_at_once>(bundle, first, visit);
  }

  centre_table<real> centres_;
  std::uint32_t stride_;
  bool boxed_;
  std::uint64_t work_ = 0;

 private:
  /// Calls `visit` with each place in the shortlist whose centre may be within reach of a point in `box`.
  HYPERLZ_NO_SIDE_CHECK
  template <class Visit>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void each_near(const real* box, centre_reach<real> reach, const Visit& visit) {
    // No point is farther from its nearest centre than the box's far corner is from any one centre.
    const std::uint32_t count = shortlist_.count;
    packet corners = infinity;
    for (std::uint32_t first = 0; first < count; first += width)
      corners = lesser(corners, distance_to_box(box, first, 1));
    packet corner = Ops::least(corners);
    if (reach.from_second) corner = Ops::least(if_less(corner, corners, corners, packet{infinity}));
    const packet radius = Ops::root(corner) * real{1.0001F} + reach.margin;
    for (std::uint32_t first = 0; first < count; first += 32) {
      std::uint32_t far = count - first < 32 ? ~0U << (count - first) : 0;
      for (std::uint32_t part = 0; part < 32 && first + part < count; part += width)
        far |= Ops::where_less(radius * radius, distance_to_box(box, first + part, -1)) << part;
      for (std::uint32_t near = ~far; near != 0; near &= near - 1) visit(first + lowest_bit(near));
    }
    work_ += (count / width + 1) * (4 * dimensions() + 2) + 16;
  }

  /// Squared, for one centre an element: to the far corner if `side` is 1, and to the near one if it is -1.
  HYPERLZ_NO_SIDE_CHECK
  [[nodiscard]] HYPERLZ_HOST_DEVICE HYPERLZ_INLINE packet distance_to_box(const real* box, std::uint32_t first,
                                                                          real side) const {
    packet total = real{0};
    for (std::uint32_t dimension = 0; dimension < dimensions(); ++dimension) {
      const packet gap = Ops::load(shortlist_.coordinates + dimension * stride_ + first) - box[2 * dimension];
      const packet length = greater(greater(gap, real{0} - gap) + side * box[2 * dimension + 1], packet{real{0}});
      total = total + length * length;
    }
    return total;
  }

  /// Several centres share each load of the points.
  HYPERLZ_NO_SIDE_CHECK
  template <std::uint32_t Count, class Visit>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void visit_run(const real* bundle, std::uint32_t first, const Visit& visit) {
    struct alignas(Count == 1 ? sizeof(real) : 16) run {
      real at[Count];  // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
    };
    packet totals[Count];  // NOLINT(*-avoid-c-arrays)
    HYPERLZ_UNROLL
    for (std::uint32_t i = 0; i < Count; ++i) totals[i] = Ops::fill(0);
    for (std::uint32_t dimension = 0; dimension < dimensions(); ++dimension) {
      const packet points = Ops::load(bundle + dimension * width);
      const run& coordinates = *reinterpret_cast<const run*>(shortlist_.coordinates + dimension * stride_ + first);
      HYPERLZ_UNROLL
      for (std::uint32_t i = 0; i < Count; ++i) {
        const packet gap = points - Ops::fill(coordinates.at[i]);
        totals[i] = totals[i] + gap * gap;
      }
    }
    HYPERLZ_UNROLL
    for (std::uint32_t i = 0; i < Count; ++i) {
      const std::uint32_t at = first + i;
      if (at < shortlist_.count) visit(numbers_ != nullptr ? numbers_[at] : at, totals[i]);
    }
    work_ += Count * (dimensions() + 3);
  }

  centre_table<real> shortlist_;            ///< With the same stride
  const std::uint32_t* numbers_ = nullptr;  ///< Of the shortlist's centres, unless it has all
};

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
