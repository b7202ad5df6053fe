#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/core/random.hpp>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// A local minimum, with what the moves away from it need to know.
class solution {
 public:
  solution(objective_function& f, matrix<double> centres, double objective)
      : centres_{std::move(centres)}, objective_{objective}, utilities_(centres_.rows()), running_errors_(f.size()) {
    // No move will follow.
    if (f.until.has_passed()) return;
    const two_nearest seen{f, centres_};
    double error = 0;
    double margins = 0;
    double margins_mass = 0;
    const std::size_t step = f.size() / 512 | 1;  // a sample tells the mean margin well enough
    for (std::size_t point = 0; point < f.size(); ++point) {
      const double weight = f.weight(point);
      running_errors_[point] = error += weight * seen.to_nearest[point];
      utilities_[seen.nearest[point]] += weight * (seen.to_second[point] - seen.to_nearest[point]);
      if (point % step != 0) continue;
      margins += weight * (std::sqrt(seen.to_second[point]) - std::sqrt(seen.to_nearest[point]));
      margins_mass += weight;
    }
    // In many dimensions the margins are far below the radius, and smoothing by that would merge all centres.
    length_ = std::min(margins_mass > 0 ? margins / margins_mass : HUGE_VAL, std::sqrt(error / f.mass()));
    nearest_ = seen.nearest;
  }

  [[nodiscard]] const matrix<double>& centres() const { return centres_; }
  [[nodiscard]] double objective() const { return objective_; }

  /// The unit of smoothing.
  [[nodiscard]] double length() const { return length_; }

  /// Splits `count` clusters, picked by their error. Each gains a centre on the way to one of its points.
  [[nodiscard]] matrix<double> split(const objective_function& f, std::size_t count, random_stream& random) const {
    std::vector<std::size_t> points(count);
    std::vector<bool> is_split(centres_.rows());
    for (std::size_t& point : points) {
      point = draw_point(random);
      for (int retry = 0; retry < 8 && is_split[nearest_[point]]; ++retry) point = draw_point(random);
      is_split[nearest_[point]] = true;
    }
    const matrix<double> targets = f.rows(points);
    matrix<double> result = with_room_for(count);
    // In many dimensions a centre on a point would win no other.
    const double share = std::min(1.0, 4.0 / static_cast<double>(centres_.columns()));
    for (std::size_t added = 0; added < count; ++added) {
      for (std::size_t at = 0; at < centres_.columns(); ++at) {
        const double from = centres_(nearest_[points[added]], at);
        result(centres_.rows() + added, at) = from + share * (targets(added, at) - from);
      }
    }
    return result;
  }

  /// Takes a centre that would be little missed to a cluster of high error.
  [[nodiscard]] matrix<double> relocate(const objective_function& f, random_stream& random) const {
    std::size_t spare = random.below(utilities_.size());
    for (std::size_t rivals = random.below(1 + std::min<std::size_t>(utilities_.size() / 2, 12)); rivals != 0;
         --rivals) {
      const std::size_t rival = random.below(utilities_.size());
      if (utilities_[rival] < utilities_[spare]) spare = rival;
    }
    matrix<double> result = centres_;
    const matrix<double> grown = split(f, 1, random);
    std::ranges::copy(grown.row(centres_.rows()), result.row(spare).begin());
    return result;
  }

  [[nodiscard]] matrix<double> unite(const matrix<double>& others) const {
    matrix<double> result = with_room_for(others.rows());
    std::ranges::copy(others.values(), &result(centres_.rows(), 0));
    return result;
  }

 private:
  /// By its error. In many dimensions errors differ little, so the largest of several draws is taken.
  std::size_t draw_point(random_stream& random) const {
    const auto error = [&, this](std::size_t point) {
      return running_errors_[point] - (point != 0 ? running_errors_[point - 1] : 0);
    };
    std::size_t point = random.weighted(running_errors_);
    for (std::size_t rivals = std::min<std::size_t>(centres_.columns() / 16, 16); rivals != 0; --rivals) {
      const std::size_t rival = random.weighted(running_errors_);
      if (error(rival) > error(point)) point = rival;
    }
    return point;
  }

  [[nodiscard]] matrix<double> with_room_for(std::size_t count) const {
    auto result = matrix<double>::for_overwrite(centres_.rows() + count, centres_.columns());
    std::ranges::copy(centres_.values(), result.values().begin());
    return result;
  }

  matrix<double> centres_;
  double objective_;
  double length_ = 0;
  std::vector<double> utilities_;  ///< What the objective would rise by if a centre went
  std::vector<double> running_errors_;
  std::vector<std::uint32_t> nearest_;
};

}  // namespace hyperlz::detail
