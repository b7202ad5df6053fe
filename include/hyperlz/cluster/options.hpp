#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/matrix.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace hyperlz {

inline constexpr std::size_t max_clusters = std::size_t{1} << 23;
inline constexpr std::size_t max_points = (std::size_t{1} << 32) - 1;
inline constexpr std::size_t max_centre_values = std::size_t{1} << 28;  ///< Clusters × dimensions

enum class hscm_method : std::uint8_t {
  search,  ///< Truncated smoothing in a search over solutions, or, for a large problem, in annealing
  paper,   ///< The published method: one descent through a fixed schedule
};

/// In the order of `hscm_method`.
inline constexpr std::array<std::string_view, 2> method_spellings{"search", "paper"};

/// With σ the points' RMS distance from their mean, the first round has τ = `tau` × σ, ε = `epsilon` × τ and
/// γ = `gamma` × τ. Each further round multiplies all three by `factor`.
struct smoothing_schedule {
  double tau = 0.1;
  double epsilon = 4;
  double gamma = 0.01;
  double factor = 0.25;
  std::size_t rounds = 6;
};

struct hscm_progress {
  /// The best so far. It is an upper bound, unless the search is on a sample; then it is an estimate.
  double objective = 0;
  double fraction = 0;  ///< Of the effort. The search may end sooner, and may find that it needs more.
};

struct hscm_options {
  std::size_t clusters = 8;
  hscm_method method = hscm_method::search;
  double effort = 1;                                          ///< The search's length, in proportion. 0 is one descent.
  std::optional<std::chrono::duration<double>> time_limit{};  ///< A run that it ends does not repeat exactly
  std::uint64_t seed = 0;
  bool smooth = true;             ///< If false, `search` descends by Lloyd's and Hartigan's steps alone
  smoothing_schedule schedule{};  ///< For `paper`
  bool spherical = false;         ///< Points and centres are taken at unit length, for cosine similarity
  bool overshoot = true;  ///< If false, annealing also takes steps of the quasi-Newton policy, unless it is spherical
};

/// What one `fit` may be given beside its points. Weights and centres are in host memory.
struct fit_inputs {
  std::span<const double> weights{};    ///< One a point, none negative
  matrix_view<const double> centres{};  ///< To start from: one row a cluster
  /// Called on the caller's thread. If it returns false, `fit` ends with the best solution so far.
  std::function<bool(const hscm_progress&)> on_progress{};
};

enum class hscm_stop : std::uint8_t {
  finished,    ///< The schedule ended, or the search found nothing better for long enough
  work_limit,  ///< The search used all the work that its effort allows
  time_limit,
  cancelled,
  too_few_distinct_points,  ///< The objective is 0, and there are only `clustering::occupied` distinct points
};

struct hscm_work {
  std::uint64_t moves = 0;   ///< Descents from a changed solution
  std::uint64_t passes = 0;  ///< Evaluations of the objective, smoothed or not
};

struct clustering {
  matrix<double> centres;             ///< One row a cluster, in the units of the points
  std::vector<std::uint32_t> labels;  ///< Each point's nearest centre, the first of equals
  double objective = 0;               ///< The weighted sum of squared distances, in double precision
  std::size_t occupied = 0;           ///< The clusters that have any weight
  hscm_work work;
  hscm_stop stop = hscm_stop::finished;
};

}  // namespace hyperlz
