#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/centre_state.hpp>
#include <hyperlz/cluster/detail/objective/objective_tuning.hpp>
#include <hyperlz/cluster/options.hpp>

namespace hyperlz::detail {

/// How a fit spends its effort.
struct anneal_budget {
  std::size_t passes = 0;       ///< None if it does not anneal
  std::size_t more_passes = 0;  ///< Of a second round, from the result of the first
  double search_effort = 0;     ///< Of the search that follows
};

struct anneal_setup {
  std::size_t points;
  std::size_t clusters;
  std::size_t dimensions;
  double mass;
  bool smooths;
  bool overshoots;
  bool has_far_points;  ///< Then no pass may leave any out
};

/// Chosen by measurement on image patches, SIFT descriptors and synthetic embeddings.
struct anneal_tuning {
  static constexpr double passes = 28;  ///< At an effort of 1
  static constexpr std::size_t policy_steps = 2;

  /// Of a mean squared distance, where the farthest point is at about 1.
  static constexpr double resolution = 1e-11;
  /// A point is far if its squared distance from the middle is this many times the usual one.
  static constexpr double far_square = 100;

  static constexpr std::uint32_t most_stride = 1024;
  static constexpr std::size_t most_device_scratch = std::size_t{2} << 30;

  /// In larger clusters, a point's pull on its own centre is not worth the memory of knowing it.
  static constexpr bool remembers(std::size_t points, std::size_t clusters) { return points <= 1024 * clusters; }

  /// With fewer centres or dimensions, a pass in double precision labels the points as quickly.
  static constexpr bool shortlists_pay(std::size_t clusters, std::size_t dimensions) {
    return dimensions > objective_tuning::most_merged_dimensions && clusters >= 8 && clusters * dimensions >= 512;
  }

  /// As a pass grows, the search can afford ever fewer moves. So it gives way to annealing by degrees, over a factor of
  /// 8 in points × clusters × dimensions, and annealing meanwhile takes more passes than it later will.
  static anneal_budget budget(const hscm_options& options, std::size_t points, std::size_t dimensions) {
    const std::size_t searched = std::min(points, std::max<std::size_t>(1U << 16, 256 * options.clusters));
    const double cheapness =
        0x1p27 / static_cast<double>(searched * dimensions) / static_cast<double>(options.clusters);
    // In few dimensions, boxes spare the search nearly all centres.
    const bool is_searched =
        cheapness >= 8 || dimensions <= objective_tuning::most_merged_dimensions || options.clusters == 1;
    if (options.method == hscm_method::paper || (is_searched && !options.spherical)) return {};
    const double fading = std::min(std::log2(cheapness * std::max(options.effort, 1.0)) / 3, 1.0);
    // A shorter search would spend most of its time on setting out.
    const double share = options.spherical || fading < 0.5 ? 0 : fading;
    const auto passes_for = [&](double effort) {
      return static_cast<std::size_t>(std::lround(effort * passes * std::clamp(cheapness, 1.0, 4.0)));
    };
    return {std::max<std::size_t>(passes_for(std::min(options.effort, 1.0)), 2),
            passes_for(std::clamp(options.effort - 1, 0.0, share > 0 ? 7 : 1e9)), share * share * options.effort};
  }

  /// Passes over batches cost little, so there are more of them. Far points need a few rounds of moves.
  static std::size_t enough_passes(const anneal_setup& setup, std::size_t wanted) {
    if (setup.has_far_points) return std::max<std::size_t>(wanted, 16);
    return wanted + wanted * std::min<std::size_t>(std::bit_width(stride_at(setup, 0)) - 1, 4) / 6;
  }

  /// Batches grow from 64 points a cluster to 4,096.
  static std::uint32_t stride_at(const anneal_setup& setup, double done) {
    const double wanted = std::exp2(6 + 6 * done) * static_cast<double>(setup.clusters);
    return setup.has_far_points ? 1
                                : std::bit_floor(static_cast<std::uint32_t>(
                                      std::clamp<double>(static_cast<double>(setup.points) / wanted, 1, most_stride)));
  }

  static pass_plan plan(const anneal_setup& setup, std::size_t pass, std::size_t count) {
    const auto done_at = [&](std::size_t at) { return static_cast<double>(at) / static_cast<double>(count); };
    const auto stride_of = [&](std::size_t at) { return at + 2 >= count ? 1 : stride_at(setup, done_at(at)); };
    const auto share_of_centres = [&](double share) {
      const auto wanted = static_cast<std::size_t>(std::ceil(share * static_cast<double>(setup.clusters)));
      return static_cast<std::uint32_t>(std::min(wanted, setup.clusters / 2));
    };
    const double done = done_at(pass);
    const bool is_settling = pass + 2 >= count;
    pass_plan next{.batch = {stride_of(pass), static_cast<std::uint32_t>(pass)}};
    next.smoothing = setup.smooths && pass + 1 < count ? static_cast<float>(1.6 * std::max(0.0, 1 - done / 0.85)) : 0;
    next.step = pass < 2 || is_settling || !setup.overshoots ? 1 : 1.8F;
    next.recalls = pass != 0 && stride_of(pass - 1) == 1 && remembers(setup.points, setup.clusters);
    next.tracks_splits = !is_settling;
    if (is_settling || pass == 0) return next;
    if (done < 0.7 && pass % 2 == 1) next.moves = share_of_centres(0.16 * (1 - done / 0.7));
    next.sure_moves = share_of_centres(0.25);
    return next;
  }
};

}  // namespace hyperlz::detail
