#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <hyperlz/simd/simd.hpp>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

inline double squared_distance(std::span<const double> a, std::span<const double> b) {
  double total = 0;
  std::size_t at = 0;
  if (a.size() >= 16) {
    using packet = simd<double>;
    std::array<packet, 4> totals{};
    for (; at + 16 <= a.size(); at += 16) {
      unrolled<4>([&](std::size_t part) {
        const packet gap = packet::load(&a[at + 4 * part]) - packet::load(&b[at + 4 * part]);
        totals[part] = totals[part] + gap * gap;
      });
    }
    const packet all = (totals[0] + totals[1]) + (totals[2] + totals[3]);
    total = (all.raw()[0] + all.raw()[1]) + (all.raw()[2] + all.raw()[3]);
  }
  for (; at < a.size(); ++at) total += (a[at] - b[at]) * (a[at] - b[at]);
  return total;
}

/// Merges clusters, each time the two whose union adds least to the objective (Ward's rule).
class ward_merger {
 public:
  ward_merger(matrix<double> centres, std::vector<double> masses)
      : centres_{std::move(centres)},
        masses_{std::move(masses)},
        alive_(masses_.size(), 1),
        partners_(masses_.size()) {}

  matrix<double> merge_to(std::size_t clusters) && {
    call_tuned([&, this] {
      for (std::size_t cluster = 0; cluster < masses_.size(); ++cluster) find_partner(cluster);
      for (std::size_t left = masses_.size(); left > clusters; --left) merge_cheapest();
    });
    auto result = matrix<double>::for_overwrite(clusters, centres_.columns());
    for (std::size_t cluster = 0, row = 0; cluster < masses_.size(); ++cluster) {
      if (alive_[cluster] != 0) std::ranges::copy(centres_.row(cluster), result.row(row++).begin());
    }
    return result;
  }

 private:
  /// Of the clusters before a given one, the cheapest to merge with. Merging the cheapest pair never brings
  /// others closer, so a stale cost is a lower bound and need not be renewed until it is the least.
  struct partner {
    double cost = HUGE_VAL;
    std::size_t cluster = 0;
    bool stale = false;
  };

  void find_partner(std::size_t cluster) {
    partner best;
    for (std::size_t other = 0; other < cluster; ++other) {
      if (alive_[other] == 0) continue;
      const double mass = masses_[cluster] + masses_[other];
      const double scaled =
          masses_[cluster] * masses_[other] * squared_distance(centres_.row(cluster), centres_.row(other));
      if (scaled <= best.cost * mass || mass == 0) best = {mass > 0 ? scaled / mass : 0, other};
    }
    partners_[cluster] = best;
  }

  void merge_cheapest() {
    const auto cheapest = [&, this] {
      return static_cast<std::size_t>(std::ranges::min_element(partners_, {}, &partner::cost) - partners_.begin());
    };
    std::size_t kept = cheapest();
    for (; partners_[kept].stale; kept = cheapest()) find_partner(kept);
    const std::size_t gone = partners_[kept].cluster;
    masses_[kept] += masses_[gone];
    const double share = masses_[kept] > 0 ? masses_[gone] / masses_[kept] : 0;
    for (std::size_t at = 0; at < centres_.columns(); ++at)
      centres_(kept, at) += share * (centres_(gone, at) - centres_(kept, at));
    alive_[gone] = 0;
    for (partner& each : partners_) each.stale = each.stale || each.cluster == kept || each.cluster == gone;
    partners_[gone] = {};
  }

  matrix<double> centres_;
  std::vector<double> masses_;
  std::vector<char> alive_;
  std::vector<partner> partners_;
};

}  // namespace hyperlz::detail
