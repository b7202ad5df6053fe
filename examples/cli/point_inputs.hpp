#pragma once

#include <hyperlz/io/read_points.hpp>
#include <optional>
#include <string>
#include <vector>

#include "session.hpp"

namespace hyperlz::cli {

/// The points that `cluster` was given, with their weights and centers.
class point_inputs {
 public:
  explicit point_inputs(session& run);
  point_inputs(const point_inputs&) = delete;
  point_inputs& operator=(const point_inputs&) = delete;
  point_inputs(point_inputs&&) = delete;
  point_inputs& operator=(point_inputs&&) = delete;
  ~point_inputs() = default;

  point_view points;
  io::point_set set;  ///< Its own points are empty if the file is mapped
  matrix<double> weights;
  matrix<double> centers;  ///< Of `--init` or `--assign-to`, if either is given

 private:
  void read_weights(const session& run);
  void read_centers(const session& run, const std::filesystem::path& path);

  std::optional<io::mapped_points> mapped_;
};

/// The names of dimensions that their file does not name.
std::vector<std::string> numbered_axes(std::size_t count);

}  // namespace hyperlz::cli
