#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/cluster/detail/search/sampling.hpp>
#include <hyperlz/cluster/detail/search/seeder.hpp>

namespace hyperlz::detail {

inline matrix<double> seed_from(const objective_function& f, const weighted_sample& sample, std::size_t clusters,
                                std::size_t trials, bool is_single, random_stream& random) {
  const weighted_points set = sample.taken_from(f);
  return is_single ? seeder<float>{set}.draw(clusters, trials, random, f.until)
                   : seeder<double>{set}.draw(clusters, trials, random, f.until);
}

/// About `count` points that stand for all, far ones included. All of them, if there are no more.
inline weighted_sample summarize(const executor_ref& exec, objective_function& f, std::size_t count,
                                 std::size_t clusters, bool is_single, random_stream& random) {
  const auto weighty =
      f.weights().empty() ? f.size() : f.size() - static_cast<std::size_t>(std::ranges::count(f.weights(), 0.0));
  if (weighty <= count || f.until.has_passed()) return uniform_sample(f, count, random);
  const weighted_sample pilot = uniform_sample(f, 4 * clusters + 256, random);
  const matrix<double> rough_centres = seed_from(f, pilot, clusters, 1, is_single, random);
  return f.until.has_passed() ? pilot : importance_sample(exec, f, rough_centres, count, random);
}

/// Seeding is serial, so a large problem seeds from a summary and with fewer trials.
inline matrix<double> seed_centres(objective_function& f, std::size_t clusters, bool is_single, random_stream& random) {
  constexpr std::size_t budget = std::size_t{1} << 27;
  const std::size_t per_point = clusters * (f.dimensions() + 2);
  const std::size_t most_trials = 2 + static_cast<std::size_t>(std::log(clusters));
  const std::size_t count =
      std::max({8 * clusters, std::min(256 * clusters, budget / (per_point * most_trials)), std::size_t{256}});
  const weighted_sample sample = summarize({}, f, count, clusters, is_single, random);
  const std::size_t trials = std::clamp<std::size_t>(budget / (per_point * sample.size()), 1, most_trials);
  return seed_from(f, sample, clusters, trials, is_single, random);
}

}  // namespace hyperlz::detail
