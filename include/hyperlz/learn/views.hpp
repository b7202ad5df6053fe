#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <utility>
#include <vector>

// The sets of symbolizers that the learners take unless told otherwise.
namespace hyperlz {

/// Nine views of a series: its levels in 10 bins, and blocks of 2 and 3 instants as levels and as changes in 4 and
/// 10 bins.
inline std::vector<symbolizer_options> default_views() {
  std::vector<symbolizer_options> views{{.bins = 10}};
  for (const std::size_t block : {2U, 3U}) {
    for (const std::uint8_t differences : {std::uint8_t{0}, std::uint8_t{1}}) {
      for (const std::size_t bins : {4U, 10U})
        views.push_back({.bins = bins, .block = block, .differences = differences});
    }
  }
  return views;
}

/// Nineteen views, for a learner that weighs them: fine ones for texture, and coarse ones, in which each quarter of a
/// series has its own symbols, for shape.
inline std::vector<symbolizer_options> classifier_views() {
  std::vector<symbolizer_options> views{{.bins = 4, .differences = 1}};
  for (const std::size_t block : {2U, 4U}) {
    for (const std::size_t bins : {4U, 10U})
      views.insert(views.end(), {{.bins = bins, .block = block}, {.bins = bins, .block = block, .differences = 1}});
    views.push_back({.bins = 6, .block = block, .differences = 2});
  }
  for (const auto& [block, points] : {std::pair{8U, 0U}, {1, 12}, {1, 32}}) {
    views.push_back({.bins = 10, .block = block, .points = points, .segments = 4});
    views.push_back({.bins = 6, .block = block, .differences = 1, .points = points, .segments = 4});
  }
  views.push_back({.scheme = symbol_scheme::sax, .bins = 8, .block = 4, .segments = 4});
  views.push_back({.scheme = symbol_scheme::sax, .bins = 8, .points = 32, .segments = 4});
  return views;
}

}  // namespace hyperlz
