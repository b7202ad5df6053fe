#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/learn/detail/self_distance.hpp>
#include <hyperlz/learn/detail/view_distances.hpp>
#include <hyperlz/learn/embedding.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/learn/landmarks.hpp>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace hyperlz {

struct embedding_options {
  std::size_t dimensions = 2;  ///< Twice the number of clusters works well
  any_distance distance = lzd_symmetric{};
  std::vector<symbolizer_options> views = default_views();
  std::size_t landmarks = 0;  ///< 0 is all items, or 1,500 of them past `automatic_landmarks`
  std::uint64_t seed = 0;
};

/// Turns items into points, by their distances to the landmarks that it holds.
struct embedder {
  dataset landmarks;
  std::vector<symbolizer> symbolizers;
  any_distance distance = lzd_symmetric{};
  classical_scaling scaling;

  /// Also returns the items' points, which are those that `transform` gives.
  [[nodiscard]] static std::pair<embedder, matrix<double>> fit(const measurer& measure, const dataset& items,
                                                               const embedding_options& options) {
    // A few leading axes need fewer landmarks than a classifier does.
    constexpr std::size_t enough = 1500;
    const std::vector<std::size_t> references = choose_landmarks(
        std::vector<std::uint32_t>(items.size()),
        options.landmarks == 0 && items.size() > automatic_landmarks ? enough : options.landmarks, options.seed);
    embedder result{items.subset(references),
                    fit_symbolizers(measure.host, items, options.views, options.seed),
                    options.distance,
                    {}};
    const encoded_items encoded{measure.host, items, result.symbolizers};
    const std::vector<std::size_t> all = detail::indexes(0, items.size());
    matrix<float> distances =
        detail::mean_distances(measure, {&encoded, all}, {&encoded, references}, options.distance);
    result.scaling = classical_scaling::fit(distances, references, options.dimensions);
    matrix<double> points = result.place(items, all, std::move(distances));
    return {std::move(result), std::move(points)};
  }

  /// One point a row.
  [[nodiscard]] matrix<double> transform(const measurer& measure, const dataset& items) const {
    const encoded_items known{measure.host, landmarks, symbolizers};
    const encoded_items unknown{measure.host, items, symbolizers};
    const std::vector<std::size_t> all = detail::indexes(0, landmarks.size());
    auto points = matrix<double>::for_overwrite(items.size(), scaling.offsets.size());
    detail::in_blocks(items.size(), all.size(), [&, this](std::span<const std::size_t> rows) {
      const matrix<double> part =
          place(items, rows, detail::mean_distances(measure, {&unknown, rows}, {&known, all}, distance));
      std::ranges::copy(part.values(), &points(rows.front(), 0));
    });
    return points;
  }

 private:
  static std::string_view bytes_of(const dataset& items, std::size_t item) {
    if (!items.has_series()) return items.sequences[item];
    const std::span<const double> values = items.signals[item].values();
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  }

  /// An item that equals a landmark is placed as that landmark is.
  [[nodiscard]] matrix<double> place(const dataset& items, std::span<const std::size_t> rows,
                                     matrix<float> distances) const {
    std::unordered_map<std::string_view, std::size_t> columns;
    for (std::size_t column = 0; column < landmarks.size(); ++column)
      columns.try_emplace(bytes_of(landmarks, column), column);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (const auto same = columns.find(bytes_of(items, rows[row])); same != columns.end())
        detail::hide_self_distance(distances.row(row), same->second);
    }
    return scaling(std::move(distances));
  }
};

/// The points scaled to length 1, which cluster better.
inline matrix<double> directions_of(matrix<double> points) {
  for (std::size_t item = 0; item < points.rows(); ++item) {
    const std::span<double> row = points.row(item);
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (double& value : row) value = length > 0 ? value / length : 0;
  }
  return points;
}

}  // namespace hyperlz
