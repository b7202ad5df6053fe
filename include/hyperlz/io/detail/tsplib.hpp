#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/detail/cells.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::detail {

inline matrix<double> read_tsplib(io::input_file file) {
  io::line_reader lines{std::move(file)};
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
    std::vector<std::string_view> cells;
    for (std::string_view rest = line; !rest.empty(); rest = trimmed(rest.substr(cells.back().size())))
      cells.push_back(first_word(rest));
    if (width == 0) width = std::clamp<std::size_t>(cells.size(), 3, 4);
    if (cells.size() != width) lines.fail("expected a node's number and " + std::to_string(width - 1) + " coordinates");
    for (const std::string_view cell : std::span{cells}.subspan(1)) {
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

}  // namespace hyperlz::detail
