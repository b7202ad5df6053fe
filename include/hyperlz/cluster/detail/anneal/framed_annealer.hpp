#pragma once

#include <algorithm>
#include <cmath>
#include <hyperlz/cluster/detail/anneal/annealer.hpp>
#include <hyperlz/core/matrix.hpp>
#include <memory>
#include <vector>

namespace hyperlz::detail {

/// The median of a few centres in each dimension. A mean would follow far points away from all the rest.
inline std::vector<double> middle_of(const matrix<double>& centres, const point_source& points) {
  std::vector<double> middle(centres.columns());
  std::vector<double> some(std::min<std::size_t>(centres.rows(), 15));
  for (std::size_t dimension = 0; dimension < middle.size(); ++dimension) {
    for (std::size_t at = 0; at < some.size(); ++at) some[at] = centres(at * centres.rows() / some.size(), dimension);
    const auto median = some.begin() + std::ssize(some) / 2;
    std::ranges::nth_element(some, median);
    middle[dimension] =
        points.format == number_format::float64 ? *median : static_cast<float>(std::clamp(*median, -1e38, 1e38));
  }
  return middle;
}

/// An `annealer` whose centres come and go in the caller's units.
struct framed_annealer {
  std::unique_ptr<annealer> passes;
  frame units;
  std::vector<double> squares;  ///< Of the first centres' distances from the origin

  framed_annealer(std::unique_ptr<annealer> made, const point_source& points, const matrix<double>& centres)
      : passes{std::move(made)}, units{points.dimensions} {
    units.origin = middle_of(centres, points);
    squares = squares_of(centres);
  }

  /// Scales the centres, and points up to the square `farthest`, to within 2 of the origin. Returns false if single
  /// precision has no such scale.
  bool choose_scale(double farthest) {
    units.scale = 1 / power_of_two_near(std::sqrt(std::max(farthest, std::ranges::max(squares))));
    return std::abs(std::ilogb(units.scale)) <= 100 && std::isfinite(farthest + std::ranges::max(squares));
  }

  [[nodiscard]] bool reaches(const matrix<double>& centres) const {
    return std::ranges::max(squares_of(centres)) * units.scale * units.scale < 1e6;
  }

  void place(const matrix<double>& centres) const {
    buffer<float> values(centres.values().size());
    for (std::size_t row = 0; row < centres.rows(); ++row) {
      vector_loops::fill(&values[row * centres.columns()], centres.columns(),
                         [&, this, own = centres.row(row)](std::size_t at) {
                           return static_cast<float>((own[at] - units.origin[at]) * units.scale);
                         });
    }
    passes->place(values);
  }

  [[nodiscard]] matrix<double> in_callers_units(std::span<const float> values) const {
    auto centres = matrix<double>::for_overwrite(squares.size(), units.origin.size());
    for (std::size_t row = 0; row < centres.rows(); ++row) {
      vector_loops::fill(centres.row(row).data(), centres.columns(),
                         [this, own = &values[row * centres.columns()], unit = 1 / units.scale](std::size_t at) {
                           return own[at] * unit + units.origin[at];
                         });
    }
    return centres;
  }

  [[nodiscard]] labelling label(const matrix<double>& centres, const point_outputs& outputs) const {
    place(centres);
    return passes->label(centres, outputs);
  }

 private:
  [[nodiscard]] std::vector<double> squares_of(const matrix<double>& centres) const {
    std::vector<double> all(centres.rows());
    for (std::size_t row = 0; row < all.size(); ++row) {
      all[row] = vector_loops::sum(centres.columns(), [this, own = centres.row(row)](std::size_t at) {
        return (own[at] - units.origin[at]) * (own[at] - units.origin[at]);
      });
    }
    return all;
  }
};

}  // namespace hyperlz::detail
