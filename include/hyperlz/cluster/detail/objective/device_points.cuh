#pragma once

#include <cstddef>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>

namespace hyperlz::detail {

/// A caller's points, as one device sees them.
struct device_points {
  point_source points;
  const double* weights = nullptr;
  const double* origin = nullptr;
  double scale = 1;

  [[nodiscard]] __device__ double weight(std::size_t point) const { return weights != nullptr ? weights[point] : 1; }
  [[nodiscard]] __device__ double coordinate(std::size_t row, std::size_t dimension) const {
    return (points(row, dimension) - origin[dimension]) * scale;
  }
};

struct gather_rows {
  using index_type = std::size_t;
  device_points source;
  const std::size_t* rows = nullptr;
  double* out = nullptr;

  __device__ void operator()(std::size_t index) const {
    out[index] = source.coordinate(rows[index / source.points.dimensions], index % source.points.dimensions);
  }
};

/// Points are cut into runs by their number alone, and each run has its own part of the objective.
/// These are the runs of one device.
struct point_runs {
  std::size_t begin;
  std::size_t end;
  std::size_t length;  ///< A multiple of the warp's size
  double* objectives;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t count() const { return divide_up(end - begin, length); }
  [[nodiscard]] __device__ std::size_t begin_of(std::size_t run) const { return begin + run * length; }
  [[nodiscard]] __device__ std::size_t end_of(std::size_t run) const { return lesser(end, begin_of(run + 1)); }
};

}  // namespace hyperlz::detail
