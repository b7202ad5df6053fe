#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/tree.hpp>
#include <hyperlz/io/plot/svg.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz::io {

/// An SVG document with branches to scale and names in the colors of their classes. It grows in height, so
/// that every name stays legible.
inline std::string tree_svg(const std::string& title, const tree& branches, std::span<const std::string> names,
                            std::span<const std::string> labels) {
  using detail::svg;
  constexpr double left = 24;
  constexpr double top = 84;
  constexpr double width = 620;
  const double pitch = names.size() <= 60 ? 18 : 12;
  std::vector<double> depths(branches.nodes.size());
  std::vector<double> heights(branches.nodes.size());
  double next_height = top;
  branches.walk(
      [&](std::size_t node) {
        for (const std::size_t child : branches.nodes[node].children)
          depths[child] = depths[node] + branches.nodes[child].length;
      },
      [&](std::size_t node) {
        const std::vector<std::size_t>& children = branches.nodes[node].children;
        heights[node] = children.empty() ? std::exchange(next_height, next_height + pitch)
                                         : (heights[children.front()] + heights[children.back()]) / 2;
      });
  const double deepest = std::max(std::ranges::max(depths), 1e-9);
  const auto x = [&](double depth) { return left + width * depth / deepest; };

  const class_index classes{labels};
  const double font = std::min(13.0, pitch - 1.5);
  const double right = left + width + 24 + detail::caption_width(names, font);
  svg page{
      right + svg::legend_width(classes),
      std::max(next_height, top + 18 * static_cast<double>(std::min(classes.size(), svg::most_legend_entries))) + 12,
      title};
  const double unit = std::pow(10, std::floor(std::log10(deepest / 2)));
  page.line(left, 56, x(unit), 56);
  page.label(x(unit) + 8, 56, detail::rounded(unit), 12);
  for (std::size_t node = 0; node < branches.nodes.size(); ++node) {
    const std::vector<std::size_t>& children = branches.nodes[node].children;
    for (const std::size_t child : children)
      page.line(x(depths[node]), heights[child], x(depths[child]), heights[child]);
    if (children.empty()) {
      page.label(x(depths[node]) + 5, heights[node], detail::caption(names[node]), font, "start",
                 classes.has_labels() ? detail::class_color(classes.of_item[node]) : "#222");
    } else {
      page.line(x(depths[node]), heights[children.front()], x(depths[node]), heights[children.back()]);
    }
  }
  page.legend(right, top, classes);
  return std::move(page).finish();
}

}  // namespace hyperlz::io
