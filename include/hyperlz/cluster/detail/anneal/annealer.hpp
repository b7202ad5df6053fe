#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/anneal_tuning.hpp>
#include <hyperlz/cluster/detail/anneal/centre_state.hpp>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <memory>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// The result of giving each point to its nearest centre.
struct labelling {
  double objective = 0;
  std::vector<std::int64_t> has_weight;  ///< For each cluster, 0 if it has none
};

/// Passes over weighted points that look at each one's shortlist alone, wherever the points are. The centres stay there
/// too. No result depends on the number of threads, devices or ranks.
class annealer {
 public:
  annealer() = default;
  annealer(const annealer&) = delete;
  annealer& operator=(const annealer&) = delete;
  annealer(annealer&&) = delete;
  annealer& operator=(annealer&&) = delete;
  virtual ~annealer() = default;

  /// The greatest squared distance of a point from `origin`. It is not finite if a point is not.
  virtual double farthest_from(std::span<const double> origin) = 0;

  /// Comes once, before all below. With `mass`, the points' total weight, it makes room for passes as well as labels.
  virtual void prepare(const frame& units, double mass) = 0;

  /// Here and in `centres`, they are by row and in the units of the frame.
  virtual void place(std::span<const float> centres) = 0;
  virtual void run(std::span<const pass_plan> plans) = 0;

  virtual std::vector<float> centres() = 0;
  virtual std::vector<cluster_state> states() = 0;
  /// The words of the last pass's `tally_table`.
  virtual std::vector<std::int64_t> tallies() = 0;

  /// Exact, for the centres that were placed last, given again in the caller's units. It writes `nearest` and
  /// `to_nearest`, where they are wanted.
  virtual labelling label(const matrix<double>& centres, const point_outputs& outputs) = 0;
};

/// Over points in host memory.
std::unique_ptr<annealer> make_host_annealer(const executor_ref& exec, const point_source& points,
                                             std::span<const double> weights, std::size_t clusters);

inline double tally_scale(double mass) { return 0x1p55 / power_of_two_near(mass); }

/// What `framed_points` points to.
struct frame_shifts {
  std::vector<double> doubles;
  std::vector<float> singles;

  explicit frame_shifts(const frame& units) {
    for (const double value : units.origin)
      singles.push_back(static_cast<float>(doubles.emplace_back(value * units.scale)));
  }
};

/// The first axes are random signs.
HYPERLZ_HOST_DEVICE inline float first_axis_value(std::size_t index) {
  return point_batch{2}.row(index) % 2 == 0 ? 1 : -1;
}

}  // namespace hyperlz::detail
