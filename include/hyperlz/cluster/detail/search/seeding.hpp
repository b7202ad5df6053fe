#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/cluster/detail/search/sampling.hpp>
#include <hyperlz/cluster/detail/search/seeder.hpp>

namespace hyperlz::detail {

inline matrix<double> seed_from(const landscape& land, const weighted_sample& sample, std::size_t clusters,
                                std::size_t trials, bool is_single, random_stream& random) {
  const weighted_points set = sample.taken_from(land);
  return is_single ? seeder<float>{set}.draw(clusters, trials, random, land.until)
                   : seeder<double>{set}.draw(clusters, trials, random, land.until);
}

/// About `count` points that stand for all, far ones included. All of them, if there are no more.
inline weighted_sample summarize(const executor_ref& exec, landscape& land, std::size_t count, std::size_t clusters,
                                 bool is_single, random_stream& random) {
  const auto weighty = land.weights().empty()
                           ? land.size()
                           : land.size() - static_cast<std::size_t>(std::ranges::count(land.weights(), 0.0));
  if (weighty <= count || land.until.has_passed()) return uniform_sample(land, count, random);
  const weighted_sample pilot = uniform_sample(land, 4 * clusters + 256, random);
  const matrix<double> rough_centres = seed_from(land, pilot, clusters, 1, is_single, random);
  return land.until.has_passed() ? pilot : importance_sample(exec, land, rough_centres, count, random);
}

/// Seeding is serial, so a large problem seeds from a summary and with fewer trials.
inline matrix<double> seed_centres(landscape& land, std::size_t clusters, bool is_single, random_stream& random) {
  constexpr std::size_t budget = std::size_t{1} << 27;
  const std::size_t per_point = clusters * (land.dimensions() + 2);
  const std::size_t most_trials = 2 + static_cast<std::size_t>(std::log(clusters));
  const std::size_t count =
      std::max({8 * clusters, std::min(256 * clusters, budget / (per_point * most_trials)), std::size_t{256}});
  const weighted_sample sample = summarize({}, land, count, clusters, is_single, random);
  const std::size_t trials = std::clamp<std::size_t>(budget / (per_point * sample.size()), 1, most_trials);
  return seed_from(land, sample, clusters, trials, is_single, random);
}

}  // namespace hyperlz::detail
