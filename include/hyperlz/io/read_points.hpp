#pragma once

#include <filesystem>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/read_options.hpp>
#include <string>
#include <variant>
#include <vector>

namespace hyperlz::io {

struct point_set {
  std::variant<matrix<double>, matrix<float>> points;  ///< Floats only from a .npy file of them
  std::vector<std::string> labels{};                   ///< One a point, or none
  std::vector<std::string> columns{};                  ///< One a dimension, or none
  std::vector<std::string> names{};                    ///< One a point; none means the numbers from 1
  std::vector<std::string> notes{};                    ///< What was used, and what was left out
};

/// Whether a file that might hold points has records of residues instead, or texts in the one column that is named.
bool holds_sequences(const std::filesystem::path& path, const read_options& options = {});

/// One point a row, from TSPLIB, .npy or a table. A missing value is an error, unless such points are to be dropped.
point_set read_points(const std::filesystem::path& path, const read_options& options = {});

}  // namespace hyperlz::io

#ifndef HYPERLZ_COMPILED_IO
#include <hyperlz/io/detail/read_points_impl.hpp>
#endif
