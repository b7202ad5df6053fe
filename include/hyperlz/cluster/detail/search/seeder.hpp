#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <hyperlz/cluster/detail/objective/bundles.hpp>
#include <hyperlz/core/random.hpp>
#include <hyperlz/simd/simd_ops.hpp>
#include <limits>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Greedy k-means++ (Arthur and Vassilvitskii): each centre is the best of a few points that are drawn in
/// proportion to their squared distance from the centres so far.
template <std::floating_point Real>
class seeder {
  static constexpr std::size_t width = host_bundle_width;

 public:
  explicit seeder(const weighted_points& set)
      : set_{&set},
        dimensions_{set.points.columns()},
        bundle_count_{divide_up(set.size(), width)},
        bundles_{make_bundles<Real>(set, width)} {}

  /// Once time is up, the remaining centres are drawn without regard to each other.
  [[nodiscard]] matrix<double> draw(std::size_t clusters, std::size_t trials, random_stream& random,
                                    const deadline& until) const {
    bool is_late = false;
    matrix<double> centres{clusters, dimensions_};
    coverage current{bundle_count_};
    coverage trial{bundle_count_};
    coverage best{bundle_count_};
    for (std::size_t centre = 0; centre < clusters; ++centre) {
      is_late = is_late || (centre % 8 == 1 && until.has_passed());
      if (is_late) {
        std::ranges::copy(set_->points.row(draw_point(current, random)), centres.row(centre).begin());
        continue;
      }
      for (std::size_t attempt = 0; attempt < (centre == 0 ? 1 : trials); ++attempt) {
        const std::size_t point = centre == 0 ? random.below(set_->size()) : draw_point(current, random);
        cover(point, current, trial);
        if (attempt != 0 && trial.running_totals.back() >= best.running_totals.back()) continue;
        std::swap(trial, best);
        std::ranges::copy(set_->points.row(point), centres.row(centre).begin());
      }
      std::swap(best, current);
    }
    return centres;
  }

 private:
  struct coverage {
    std::vector<Real> distances;
    std::vector<double> running_totals;  ///< By bundle

    explicit coverage(std::size_t bundles)
        : distances(bundles * width, std::numeric_limits<Real>::max()), running_totals(bundles) {}
  };

  std::size_t draw_point(const coverage& current, random_stream& random) const {
    const std::size_t first = random.weighted(current.running_totals) * width;
    std::array<double, width> totals{};
    const std::size_t count = std::min(width, set_->size() - first);
    for (std::size_t element = 0; element < count; ++element) {
      totals[element] = (element != 0 ? totals[element - 1] : 0) +
                        set_->weights[first + element] * current.distances[first + element];
    }
    return first + random.weighted({totals.data(), count});
  }

  void cover(std::size_t point, const coverage& before, coverage& after) const {
    const std::size_t size = bundle_size(dimensions_, width);
    const Real* centre = &bundles_[point / width * size + point % width];
    call_widest<widest_ops<Real>>([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      using ops = simd_ops<Real, Bytes>;
      double total = 0;
      for (std::size_t bundle = 0; bundle < bundle_count_; ++bundle) {
        const Real* rows = &bundles_[bundle * size];
        typename ops::packet distance = Real{0};
        for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
          const auto gap = ops::load(rows + dimension * width) - centre[dimension * width];
          distance = distance + gap * gap;
        }
        distance = lesser(distance, ops::load(&before.distances[bundle * width]));
        ops::store(distance, &after.distances[bundle * width]);
        after.running_totals[bundle] = total += ops::sum(distance * ops::load(rows + dimensions_ * width));
      }
    });
  }

  const weighted_points* set_;
  std::size_t dimensions_;
  std::size_t bundle_count_;
  buffer<Real> bundles_;
};

}  // namespace hyperlz::detail
