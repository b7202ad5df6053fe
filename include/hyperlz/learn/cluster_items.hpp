#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/learn/embedder.hpp>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

// Sequences are clustered in three steps: `embed_items`, `hscm::fit` on its points, and `typical_items`.
namespace hyperlz {

struct item_embedding {
  matrix<double> coordinates;
  matrix<double> directions;  ///< `directions_of` those
};

inline item_embedding embed_items(const measurer& measure, const dataset& items, const embedding_options& options) {
  const matrix<double> points = embedder::fit(measure, items, options).second;
  return {points, directions_of(points)};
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
