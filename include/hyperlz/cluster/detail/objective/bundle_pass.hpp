#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/smoothing.hpp>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>

// The work on one bundle of points, written once for a core's vector elements and for a warp.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

template <std::floating_point Real>
HYPERLZ_HOST_DEVICE Real if_less(Real a, Real b, Real yes, Real no) {
  return a < b ? yes : no;
}

/// Centres by dimension. Each row is padded with infinity to a multiple of 32.
template <std::floating_point Real>
struct centre_table {
  const Real* coordinates;
  std::uint32_t count;
  std::uint32_t dimensions;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t stride() const { return divide_up(count, 32U) * 32; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t size() const { return std::size_t{stride()} * dimensions; }

  /// What belongs in the table, given the centres by row.
  HYPERLZ_HOST_DEVICE Real entry(const double* rows, std::uint32_t centre, std::uint32_t dimension) const {
    return static_cast<Real>(centre < count ? rows[centre * dimensions + dimension] : HUGE_VAL);
  }
};

/// A bundle is rows of one number a point: each dimension, and then the weights. Unused elements repeat a point
/// with weight 0. Its box, if it has one, follows: the middle and the half width in each dimension.
HYPERLZ_HOST_DEVICE constexpr std::size_t bundle_size(std::size_t dimensions, std::size_t width) {
  return (dimensions + 1 + divide_up(2 * dimensions, width)) * width;
}

/// What smoothing a bundle needs for itself, in numbers.
constexpr std::size_t smoothing_scratch(std::size_t centres, std::size_t width) { return 3 * centres * width; }

/// Optional results for each point. `to_nearest` needs `nearest`, and the second needs both.
struct point_outputs {
  std::uint32_t* nearest = nullptr;
  std::uint32_t* second = nullptr;
  double* to_nearest = nullptr;  ///< Squared, as is the next
  double* to_second = nullptr;
  double* to_all = nullptr;  ///< Not squared: a row of the distances to all centres, in double passes
};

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

/// `sums.add(index, elements)` gathers, for each centre, a row of half the gradient and then the mass.
/// `Dimensions` is their number, if that is known when compiling.
template <class Ops, class Sums, std::uint32_t Dimensions = 0>
class bundle_pass {
  using real = typename Ops::real;
  using packet = typename Ops::packet;
  static constexpr std::uint32_t width = Ops::width;
  static constexpr real infinity = static_cast<real>(HUGE_VAL);

 public:
  HYPERLZ_HOST_DEVICE bundle_pass(const centre_table<real>& centres, bool boxed, const Sums& sums)
      : centres_{centres}, shortlist_{centres}, stride_{centres.stride()}, boxed_{boxed}, sums_{sums} {}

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

  /// Gives each point to its nearest centre, the first of equals. Returns the bundle's part of the objective.
  /// Points from `first` on, `count` of them, get their outputs.
  HYPERLZ_CONVERTS_PACKETS
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE real assign(const real* bundle, const point_outputs& out = {},
                                                 std::size_t first = 0, std::uint32_t count = 0) {
    const bool with_second = out.second != nullptr;
    packet best = infinity;
    packet next_best = infinity;
    packet label = real{0};
    packet next_label = real{0};
    visit_centres(bundle, {0, with_second}, [&](std::uint32_t centre, const packet& distance) HYPERLZ_INLINE_LAMBDA {
      const packet number = Ops::fill(static_cast<real>(centre));
      if (with_second) {
        next_label = if_less(distance, best, label, if_less(distance, next_best, number, next_label));
        next_best = lesser(next_best, greater(distance, best));
      }
      label = if_less(distance, best, number, label);
      best = lesser(best, distance);
    });
    const auto write = [&](const packet& labels, const packet& distances, std::uint32_t* labels_out,
                           double* distances_out) HYPERLZ_INLINE_LAMBDA {
      Ops::each_element(count, labels, distances,
                        [&](std::uint32_t element, real number, real distance) HYPERLZ_INLINE_LAMBDA {
                          labels_out[first + element] = static_cast<std::uint32_t>(number);
                          if (distances_out != nullptr) distances_out[first + element] = distance;
                        });
    };
    if (out.nearest != nullptr) write(label, best, out.nearest, out.to_nearest);
    if (with_second) write(next_label, next_best, out.second, out.to_second);

    const packet weight = weights(bundle);
    for (std::uint32_t left = sums_.wanted() ? Ops::where_less(real{0}, weight) : 0; left != 0;) {
      const real number = Ops::element(label, lowest_bit(left));
      const packet apart = (label - number) * (label - number);
      const packet share = if_less(apart, packet{real{0.5}}, weight, packet{real{0}});
      const auto centre = static_cast<std::uint32_t>(number);
      pull(bundle, centre, share);
      sums_.add_mass(centre * (dimensions() + 1) + dimensions(), share);
      left &= ~Ops::where_less(apart, real{0.5});
      if constexpr (std::same_as<packet, real>) {
        // Points in no order have nearly as many centres as a warp has threads, so each adds for itself.
        if (boxed_) continue;
        if ((left >> Ops::own_element() & 1) != 0) pull_alone(bundle, static_cast<std::uint32_t>(label), weight);
        break;
      }
    }
    return Ops::sum(weight * best);
  }

  /// The bundle's part of the smoothed objective, and of half its gradient.
  HYPERLZ_CONVERTS_PACKETS
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE real smooth(const real* bundle, const smoothing<real>& shape, real* scratch) {
    real* thetas = scratch;
    real* slopes = thetas + std::size_t{centres_.count} * width;
    real* numbers = slopes + std::size_t{centres_.count} * width;
    packet best = infinity;
    std::uint32_t seen = 0;
    visit_centres(bundle, reach_of(shape, {}), [&](std::uint32_t centre, const packet& distance) HYPERLZ_INLINE_LAMBDA {
      const packet squared = distance + Ops::fill(shape.gamma * shape.gamma);
      best = lesser(best, squared);
      Ops::store(squared, thetas + seen * width);
      Ops::store(Ops::fill(static_cast<real>(centre)), numbers + seen++ * width);
    });
    const auto number_at = [&](std::uint32_t at) HYPERLZ_INLINE_LAMBDA {
      return static_cast<std::uint32_t>(Ops::element(Ops::load(numbers + at * width), 0));
    };
    const packet weight = weights(bundle);
    if (seen == 1 && shape.offset == shape.lone_root) {
      pull(bundle, number_at(0), weight);
      return Ops::sum(weight * best);
    }

    const packet nearest = Ops::root(best);
    // The factor keeps the nearest centre in even where rounding loses the reach.
    const packet limit = (nearest + shape.reach()) * (nearest + shape.reach()) * real{1.000001F};
    std::uint32_t live = 0;
    for (std::uint32_t at = 0; at < seen; ++at) {
      const packet squared = Ops::load(thetas + at * width);
      Ops::store(squared, thetas + live * width);
      Ops::store(Ops::load(numbers + at * width), numbers + live * width);
      live += Ops::where_less(squared, limit) != 0 ? 1U : 0U;
    }
    for (std::uint32_t at = 0; at < live; ++at)
      Ops::store(Ops::root(Ops::load(thetas + at * width)), thetas + at * width);
    work_ += 60 * live;

    const smooth_root<packet> root = solve_root<Ops>(shape, nearest, thetas, live, slopes);
    const packet z = nearest + (root.above_nearest - shape.offset);
    const packet force = Ops::ratio(weight * z, root.total_slope);
    for (std::uint32_t at = 0; at < live; ++at) {
      pull(bundle, number_at(at), Ops::ratio(force * Ops::load(slopes + at * width), Ops::load(thetas + at * width)));
    }
    return Ops::sum(weight * z * z);
  }

  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void write_distances(const real* bundle, double* rows, std::uint32_t count) {
    visit_centres(
        bundle, {infinity, false}, [&, this](std::uint32_t centre, const packet& distance) HYPERLZ_INLINE_LAMBDA {
          Ops::each_element(count, Ops::root(distance), distance,
                            [&, this](std::uint32_t element, real length, real /*squared*/) HYPERLZ_INLINE_LAMBDA {
                              rows[std::size_t{element} * centres_.count + centre] = length;
                            });
        });
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t dimensions() const {
    return Dimensions != 0 ? Dimensions : centres_.dimensions;
  }

  HYPERLZ_HOST_DEVICE static std::uint32_t lowest_bit(std::uint32_t bits) {
    return 63 - leading_zeros(bits & (0 - bits));
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE HYPERLZ_INLINE packet weights(const real* bundle) const {
    return Ops::load(bundle + dimensions() * width);
  }

  /// Adds Σ share × (centre − point) to the centre's row.
  HYPERLZ_CONVERTS_PACKETS
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE void pull(const real* bundle, std::uint32_t centre, const packet& share) {
    for (std::uint32_t dimension = 0; dimension < dimensions(); ++dimension) {
      const packet gap = centres_.coordinates[dimension * stride_ + centre] - Ops::load(bundle + dimension * width);
      sums_.add(centre * (dimensions() + 1) + dimension, share * gap);
    }
    work_ += 3 * dimensions() + 8;
  }

  HYPERLZ_HOST_DEVICE void pull_alone(const real* bundle, std::uint32_t centre, real weight) {
    for (std::uint32_t dimension = 0; dimension < dimensions(); ++dimension) {
      const real gap = centres_.coordinates[dimension * stride_ + centre] - Ops::load(bundle + dimension * width);
      sums_.add_own(centre * (dimensions() + 1) + dimension, weight * gap);
    }
    sums_.add_own_mass(centre * (dimensions() + 1) + dimensions(), weight);
  }

  /// Calls `visit(centre, squared distances)` in order, for at least the centres within reach.
  HYPERLZ_CONVERTS_PACKETS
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

  /// Calls `visit` with each place in the shortlist whose centre may be within reach of a point in `box`.
  HYPERLZ_CONVERTS_PACKETS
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
  HYPERLZ_CONVERTS_PACKETS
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
  HYPERLZ_CONVERTS_PACKETS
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

  centre_table<real> centres_;
  centre_table<real> shortlist_;            ///< With the same stride
  const std::uint32_t* numbers_ = nullptr;  ///< Of the shortlist's centres, unless it has all
  std::uint32_t stride_;
  bool boxed_;
  Sums sums_;
  std::uint64_t work_ = 0;
};

/// One pass of any kind over one bundle. `count` points from `first` on are real.
template <class Pass, std::floating_point Real>
HYPERLZ_HOST_DEVICE HYPERLZ_INLINE Real run_bundle(Pass& pass, const Real* bundle, const smoothing<Real>& shape,
                                                   const point_outputs& out, std::size_t first, std::uint32_t count,
                                                   std::uint32_t centres, Real* scratch) {
  if (shape.tau > 0) return pass.smooth(bundle, shape, scratch);
  if constexpr (std::same_as<Real, double>) {
    if (out.to_all != nullptr) pass.write_distances(bundle, out.to_all + first * centres, count);
  }
  return pass.assign(bundle, out, first, count);
}

HYPERLZ_END_EITHER_SIDE
}  // namespace hyperlz::detail
