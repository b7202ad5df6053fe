#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tables.hpp"

namespace hyperlz::cli {

/// Each item's label by the classifier and by the baselines.
struct evaluation {
  std::vector<std::string> predicted;
  std::vector<std::string> majority;
  std::vector<std::string> tfidf;
};

std::size_t classes_among(std::vector<std::string> labels, const std::vector<std::string>& more);

/// Prints the scores, and writes the predictions and the plot if they were asked for.
void report(session& run, const table_file& out, const dataset& items, const evaluation& result);

}  // namespace hyperlz::cli
