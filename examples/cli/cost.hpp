#pragma once

#include <string>

#include "engine.hpp"

// Rough times on one core, which decide whether a job is worth starting a GPU for.
namespace hyperlz::cli {

inline double indexing_seconds(sequences items) {
  double symbols = 0;
  for (const std::string& item : items) symbols += static_cast<double>(item.size());
  return 30e-9 * symbols;
}

inline double counting_seconds(sequences rows, sequences columns) {
  double row_seconds = 0;
  for (const std::string& item : columns) {
    const auto length = static_cast<double>(item.size());
    row_seconds += length * (length < 16384 ? 0.5e-9 : 3e-9);
  }
  return row_seconds * static_cast<double>(rows.size());
}

}  // namespace hyperlz::cli
