#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/learn/embedding.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/learn/landmarks.hpp>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

// Sequences are clustered in three steps: `embed_items`, `hscm::fit` on its points, and `typical_items`.
namespace hyperlz {

struct embedding_options {
  std::size_t dimensions = 2;  ///< Twice the number of clusters works well
  any_distance distance = lzd_symmetric{};
  std::vector<symbolizer_options> views = default_views();
  std::size_t landmarks = 0;  ///< 0 is all items, or 1,500 of them past `automatic_landmarks`
  std::uint64_t seed = 0;
};

struct item_embedding {
  matrix<double> coordinates;
  matrix<double> directions;  ///< The same scaled to length 1, which cluster better
};

inline item_embedding embed_items(const measurer& measure, const dataset& items, const embedding_options& options) {
  const encoded_items encoded{measure.host, items, fit_symbolizers(measure.host, items, options.views)};
  const std::vector<std::size_t> all = detail::indexes(0, items.size());
  // A few leading axes need fewer landmarks than a classifier does.
  constexpr std::size_t enough = 1500;
  const std::size_t landmarks =
      options.landmarks == 0 && items.size() > automatic_landmarks ? enough : options.landmarks;
  const std::vector<std::size_t> references =
      choose_landmarks(std::vector<std::uint32_t>(items.size()), landmarks, options.seed);
  item_embedding result{
      embed(detail::mean_distances(measure, {&encoded, all}, {&encoded, references}, options.distance), references,
            options.dimensions),
      {}};
  result.directions = result.coordinates;
  for (std::size_t item = 0; item < items.size(); ++item) {
    const std::span<double> row = result.directions.row(item);
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (double& value : row) value = length > 0 ? value / length : 0;
  }
  return result;
}

/// For each cluster, its member nearest to its centre, or nothing if it is empty.
inline std::vector<std::optional<std::size_t>> typical_items(const matrix<double>& points, const clustering& fit) {
  std::vector<std::optional<std::size_t>> typical(fit.centres.rows());
  std::vector<double> least(typical.size(), HUGE_VAL);
  for (std::size_t item = 0; item < points.rows(); ++item) {
    const std::uint32_t cluster = fit.labels[item];
    double distance = 0;
    for (std::size_t at = 0; at < points.columns(); ++at)
      distance += std::pow(points(item, at) - fit.centres(cluster, at), 2);
    if (distance < least[cluster]) std::tie(least[cluster], typical[cluster]) = std::pair{distance, item};
  }
  return typical;
}

}  // namespace hyperlz
