#pragma once

#include <cstddef>
#include <filesystem>
#include <hyperlz/core/float16.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/read_options.hpp>
#include <memory>
#include <optional>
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

/// Points that stay in their file, which must not change meanwhile.
struct mapped_points {
  std::variant<matrix_view<const double>, matrix_view<const float>, matrix_view<const float16>> points;
  std::vector<std::string> labels{};
  std::vector<std::string> notes{};
  std::shared_ptr<const std::byte> mapping{};  ///< The view is valid for as long as this is kept
};

/// Whether a file that might hold points has records of residues instead, or texts in the one column that is named.
bool holds_sequences(const std::filesystem::path& path, const read_options& options = {});

/// One point a row, from TSPLIB, .npy or a table. A missing value is an error, unless such points are to be dropped.
point_set read_points(const std::filesystem::path& path, const read_options& options = {});

/// The same without a copy, for a .npy file whose rows of floating-point numbers can be used as they lie. It gives
/// nothing for any other file, or if the options choose among the columns or drop any point.
std::optional<mapped_points> map_points(const std::filesystem::path& path, const read_options& options = {});

}  // namespace hyperlz::io

#ifndef HYPERLZ_COMPILED_IO
#include <hyperlz/io/detail/read_points_impl.hpp>
#endif
