#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/centre_scan.hpp>
#include <hyperlz/cluster/detail/objective/smoothing.hpp>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>

// The work on one bundle of points, written once for a core's vector elements and for a warp.
namespace hyperlz::detail {
HYPERLZ_BEGIN_EITHER_SIDE

/// `sums.add(index, elements)` gathers, for each centre, a row of half the gradient and then the mass.
/// `Dimensions` is their number, if that is known when compiling.
template <class Ops, class Sums, std::uint32_t Dimensions = 0>
class bundle_pass : public centre_scan<Ops, Dimensions> {
  using scan = centre_scan<Ops, Dimensions>;
  using real = typename Ops::real;
  using packet = typename Ops::packet;
  using scan::boxed_, scan::centres_, scan::stride_, scan::work_;
  using scan::dimensions, scan::infinity, scan::lowest_bit, scan::visit_centres, scan::width;

 public:
  HYPERLZ_HOST_DEVICE bundle_pass(const centre_table<real>& centres, bool boxed, const Sums& sums)
      : scan{centres, boxed}, sums_{sums} {}

  /// Gives each point to its nearest centre, the first of equals. Returns the bundle's part of the objective.
  /// Points from `first` on, `count` of them, get their outputs.
  HYPERLZ_NO_SIDE_CHECK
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
  HYPERLZ_NO_SIDE_CHECK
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
    const std::uint32_t clusters = centres_.count;
    visit_centres(bundle, {infinity, false}, [&](std::uint32_t centre, const packet& distance) HYPERLZ_INLINE_LAMBDA {
      Ops::each_element(count, Ops::root(distance), distance,
                        [&](std::uint32_t element, real length, real /*squared*/)
                            HYPERLZ_INLINE_LAMBDA { rows[std::size_t{element} * clusters + centre] = length; });
    });
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE HYPERLZ_INLINE packet weights(const real* bundle) const {
    return Ops::load(bundle + dimensions() * width);
  }

  /// Adds Σ share × (centre − point) to the centre's row.
  HYPERLZ_NO_SIDE_CHECK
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

  Sums sums_;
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
