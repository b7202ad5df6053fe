#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundle_layout.hpp>
#include <hyperlz/cluster/detail/objective/deadline.hpp>
#include <hyperlz/cluster/detail/objective/objective_tuning.hpp>
#include <hyperlz/cluster/detail/objective/smoothing.hpp>
#include <hyperlz/cluster/detail/point_source.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/random.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Scaling by this rounds nothing.
inline double power_of_two_near(double value) {
  return value > 0 ? std::ldexp(1, std::clamp(std::ilogb(value), -1000, 1000)) : 1;
}

/// The units of a computation: a coordinate is (x − origin) × scale. Single precision needs points near 0.
struct frame {
  std::vector<double> origin;
  double scale = 1;
  bool is_single = false;

  explicit frame(std::size_t dimensions) : origin(dimensions) {}

  void enter(matrix<double>& points) const {
    for (std::size_t row = 0; row < points.rows(); ++row) {
      for (std::size_t column = 0; column < origin.size(); ++column)
        points(row, column) = (points(row, column) - origin[column]) * scale;
    }
  }

  void leave(matrix<double>& points) const {
    for (std::size_t row = 0; row < points.rows(); ++row) {
      for (std::size_t column = 0; column < origin.size(); ++column)
        points(row, column) = points(row, column) / scale + origin[column];
    }
  }
};

/// One pass over all points.
struct pass_request {
  const double* centres = nullptr;
  std::uint32_t clusters = 0;
  double* sums = nullptr;     ///< If wanted: for each centre, half the gradient and then the mass
  smoothing<double> shape{};  ///< None if τ is 0
  point_outputs outputs{};
};

/// Each rank has written the outputs of the points from `first_point(rank)` on, and gets the others'.
template <std::invocable<std::size_t> FirstPoint>
void exchange_outputs(const communicator& peers, const pass_request& request, const FirstPoint& first_point) {
  peers.exchange(request.outputs.nearest, first_point);
  peers.exchange(request.outputs.second, first_point);
  peers.exchange(request.outputs.to_nearest, first_point);
  peers.exchange(request.outputs.to_second, first_point);
  peers.exchange(request.outputs.to_all, [&](std::size_t rank) { return first_point(rank) * request.clusters; });
}

/// Weighted points, wherever they are, as a function of centres. A pass costs far more than a virtual call.
class objective_function {
 public:
  objective_function(std::size_t size, std::size_t dimensions, std::span<const double> weights)
      : size_{size},
        dimensions_{dimensions},
        weights_{weights},
        mass_{weights.empty() ? static_cast<double>(size) : std::accumulate(weights.begin(), weights.end(), 0.0)} {}
  objective_function(const objective_function&) = delete;
  objective_function& operator=(const objective_function&) = delete;
  objective_function(objective_function&&) = delete;
  objective_function& operator=(objective_function&&) = delete;
  virtual ~objective_function() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
  [[nodiscard]] std::span<const double> weights() const { return weights_; }
  [[nodiscard]] double weight(std::size_t point) const { return weights_.empty() ? 1 : weights_[point]; }
  [[nodiscard]] double mass() const { return mass_; }

  /// Returns the objective, which depends neither on timing nor on the number of lanes.
  double pass(const pass_request& request) {
    ++passes;
    return run_pass(request);
  }

  [[nodiscard]] virtual matrix<double> rows(std::span<const std::size_t> points) const = 0;

  deadline until;  ///< Whoever makes many passes asks before each
  std::uint64_t passes = 0;
  std::uint64_t work = 0;  ///< About one for each coordinate of each distance

 private:
  virtual double run_pass(const pass_request& request) = 0;

  std::size_t size_;
  std::size_t dimensions_;
  std::span<const double> weights_;
  double mass_;
};

/// Each point's nearest centre, and its squared distance from it.
struct assignment {
  buffer<std::uint32_t> nearest;
  buffer<double> to_nearest;
  matrix<double> sums;
  double objective = 0;

  /// To be filled in, with one column of sums.
  assignment(std::size_t points, std::size_t clusters) : nearest(points), to_nearest(points), sums{clusters, 1} {}

  assignment(objective_function& f, const matrix<double>& centres)
      : nearest(f.size()),
        to_nearest(f.size()),
        sums{centres.rows(), centres.columns() + 1},
        objective{f.pass({.centres = centres.values().data(),
                          .clusters = static_cast<std::uint32_t>(centres.rows()),
                          .sums = sums.values().data(),
                          .outputs = {.nearest = nearest.data(), .to_nearest = to_nearest.data()}})} {}

  [[nodiscard]] double mass_of(std::size_t centre) const { return sums(centre, sums.columns() - 1); }
};

/// Each point's two nearest centres.
struct two_nearest {
  std::vector<std::uint32_t> nearest;
  std::vector<std::uint32_t> second;
  std::vector<double> to_nearest;
  std::vector<double> to_second;
  matrix<double> sums;
  double objective;

  two_nearest(objective_function& f, const matrix<double>& centres)
      : nearest(f.size()),
        second(f.size()),
        to_nearest(f.size()),
        to_second(f.size()),
        sums{centres.rows(), centres.columns() + 1},
        objective{f.pass({.centres = centres.values().data(),
                          .clusters = static_cast<std::uint32_t>(centres.rows()),
                          .sums = sums.values().data(),
                          .outputs = {nearest.data(), second.data(), to_nearest.data(), to_second.data()}})} {}

  [[nodiscard]] double mass_of(std::size_t centre) const { return sums(centre, sums.columns() - 1); }
};

}  // namespace hyperlz::detail
