#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <hyperlz/io/detail/table_series.hpp>
#include <hyperlz/io/formats.hpp>
#include <string>
#include <variant>
#include <vector>

namespace hyperlz {
namespace io {

struct point_set {
  std::variant<matrix<double>, matrix<float>> points;  ///< Floats only from a .npy file of them
  std::vector<std::string> labels;                     ///< One a point, or none
  std::vector<std::string> columns;                    ///< One a dimension, or none
  std::string note;                                    ///< What was left out
};

}  // namespace io

namespace detail {

inline matrix<double> read_tsplib(const std::filesystem::path& path) {
  io::line_reader lines{path};
  std::optional<std::size_t> expected;
  std::vector<double> values;
  std::size_t width = 0;
  bool in_coordinates = false;
  while (const auto raw = lines.next()) {
    const std::string_view line = trimmed(*raw);
    if (line.empty()) continue;
    if (lower_case(line.substr(0, 1)).find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) {
      const std::string key = lower_case(trimmed(line.substr(0, line.find(':'))));
      if (key == "dimension") expected = parse_count(trimmed(line.substr(line.find(':') + 1)));
      in_coordinates = values.empty() && (key == "node_coord_section" || key == "display_data_section");
      continue;
    }
    if (!in_coordinates) continue;
    const text_row cells = split_row(line, ' ');
    if (width == 0) width = std::clamp<std::size_t>(cells.size(), 3, 4);
    if (cells.size() != width) lines.fail("expected a node's number and " + std::to_string(width - 1) + " coordinates");
    for (const std::string& cell : std::span{cells}.subspan(1)) {
      const auto value = parse_number(cell);
      if (!value) lines.fail(in_quotes(cell) + " is not a finite number");
      values.push_back(*value);
    }
  }
  if (values.empty())
    throw input_error{lines.name() + ": there are no coordinates; the file may give only distances between nodes"};
  const std::size_t points = values.size() / (width - 1);
  if (expected && *expected != points)
    lines.fail(std::to_string(points) + " nodes where DIMENSION says " + std::to_string(*expected));
  return matrix<double>{matrix_view<const double>{values.data(), points, width - 1}};
}

template <std::floating_point Real, class Where>
void refuse_gaps(const matrix<Real>& points, const Where& where) {
  const auto gap = std::ranges::find_if(points.values(), [](Real value) { return !std::isfinite(value); });
  if (gap == points.values().end()) return;
  throw input_error{where(static_cast<std::size_t>(gap - points.values().begin()) / points.columns()) +
                    ": a value is missing or not finite"};
}

}  // namespace detail

namespace io {

/// One point a row, from TSPLIB, .npy or a table. All values must be finite.
inline point_set read_points(const std::filesystem::path& path, const read_options& options = {}) {
  const item_format format = format_of(path, options);
  if (format == item_format::tsplib) return {detail::read_tsplib(path), {}, {}, {}};
  detail::number_rows rows;
  if (format == item_format::npy) {
    npy_array array{path};
    if (array.shape().size() == 3) throw input_error{path.string() + ": an array of points has at most two dimensions"};
    if (array.is_single() && options.label.empty() && options.columns.empty()) {
      rows.file = path.string();
      matrix<float> points = array.read<float>();
      detail::refuse_gaps(points, [&](std::size_t row) { return rows.where(row); });
      return {std::move(points), {}, {}, {}};
    }
    rows = detail::rows_of_array(array.read<double>(), path.string(), options);
  } else {
    rows = detail::rows_of_table(table{path, {options.separator, options.has_header}}, options,
                                 detail::row_meaning::point);
  }
  detail::refuse_gaps(rows.values, [&](std::size_t row) { return rows.where(row); });
  return {std::move(rows.values), std::move(rows.labels), std::move(rows.column_names), std::move(rows.note)};
}

}  // namespace io
}  // namespace hyperlz
