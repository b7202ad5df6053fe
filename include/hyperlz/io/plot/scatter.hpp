#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/plot/svg.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {
namespace io {

struct scatter_plot {
  std::string title;
  matrix_view<const double> points;      ///< The first two columns are drawn, to one scale
  class_index groups;                    ///< Gives the colors
  matrix_view<const double> centres{};   ///< Drawn as rings
  std::span<const std::string> names{};  ///< Drawn beside up to 60 points, where there is room
  std::array<std::string, 2> axes{};
};

}  // namespace io

namespace detail {

/// Maps data to a square of the page.
struct plot_frame {
  static constexpr double left = 80;
  static constexpr double top = 44;
  static constexpr double side = 680;

  std::array<double, 2> middle{};
  double span = 0;

  static double coordinate(matrix_view<const double> points, std::size_t row, std::size_t axis) {
    return axis < points.columns() ? points(row, axis) : 0;
  }

  explicit plot_frame(matrix_view<const double> points) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      double low = HUGE_VAL;
      double high = -HUGE_VAL;
      for (std::size_t row = 0; row < points.rows(); ++row) {
        low = std::min(low, coordinate(points, row, axis));
        high = std::max(high, coordinate(points, row, axis));
      }
      middle[axis] = low / 2 + high / 2;
      span = std::max(span, 1.12 * (high - low));
    }
    if (span == 0) span = 1;
  }

  [[nodiscard]] double x(double value) const { return left + side * (0.5 + (value - middle[0]) / span); }
  [[nodiscard]] double y(double value) const { return top + side * (0.5 - (value - middle[1]) / span); }
  [[nodiscard]] std::array<double, 2> place(matrix_view<const double> points, std::size_t row) const {
    return {x(coordinate(points, row, 0)), y(coordinate(points, row, 1))};
  }

  void draw_axes(svg& page, const std::array<std::string, 2>& names) const {
    page.rectangle(left, top, side, side, "none", "#333");
    const double decade = std::pow(10, std::floor(std::log10(span / 4)));
    const double step = decade * (span / decade > 20 ? 5 : span / decade > 8 ? 2 : 1);
    for (int tick = -5; tick <= 5; ++tick) {
      const double across = (std::round(middle[0] / step) + tick) * step;
      const double up = (std::round(middle[1] / step) + tick) * step;
      if (std::abs(across - middle[0]) < span / 2) {
        page.line(x(across), top + side, x(across), top + side + 5);
        page.label(x(across), top + side + 15, rounded(across, 7), 12, "middle");
      }
      if (std::abs(up - middle[1]) < span / 2) {
        page.line(left - 5, y(up), left, y(up));
        page.label(left - 8, y(up), rounded(up, 7), 12, "end");
      }
    }
    page.label(left + side / 2, top + side + 38, caption(names[0]), 13, "middle");
    page.label(14, top + side / 2, caption(names[1]), 13, "middle", "#222", true);
  }
};

inline void draw_names(svg& page, const plot_frame& frame, const io::scatter_plot& plot) {
  std::vector<std::array<double, 3>> taken;
  for (std::size_t row = 0; row < plot.names.size(); ++row) {
    const std::array<double, 2> point = frame.place(plot.points, row);
    const double width = caption_width(plot.names.subspan(row, 1), 11);
    const double begin = point[0] > plot_frame::left + plot_frame::side / 2 ? point[0] - 8 - width : point[0] + 8;
    const auto collides = [&](const auto& other) {
      return std::abs(other[2] - point[1]) < 12 && other[0] < begin + width && begin < other[1];
    };
    if (std::ranges::any_of(taken, collides)) continue;
    taken.push_back({begin, begin + width, point[1]});
    page.label(begin < point[0] ? begin + width : begin, point[1], caption(plot.names[row]), 11,
               begin < point[0] ? "end" : "start");
  }
}

}  // namespace detail

namespace io {

/// An SVG document. Points that would cover each other are drawn once, which bounds its size.
inline std::string to_svg(const scatter_plot& plot) {
  using detail::plot_frame;
  using detail::svg;
  const plot_frame frame{plot.points};
  svg page{plot_frame::left + plot_frame::side + 24 + svg::legend_width(plot.groups),
           plot_frame::top + plot_frame::side + 56, plot.title};
  frame.draw_axes(page, plot.axes);

  constexpr std::size_t cells = 400;
  std::vector<bool> covered(cells * cells);
  std::vector<std::string> dots(plot.groups.size());
  for (std::size_t row = 0; row < plot.points.rows(); ++row) {
    const auto [x, y] = frame.place(plot.points, row);
    const std::size_t cell =
        std::min(static_cast<std::size_t>(y / 2) * cells + static_cast<std::size_t>(x / 2), covered.size() - 1);
    if (!covered[cell])
      dots[plot.groups.of_item[row]] += "M" + detail::rounded(x, 4) + " " + detail::rounded(y, 4) + "h.01";
    covered[cell] = true;
  }
  const double diameter = std::clamp(220 / std::sqrt(static_cast<double>(plot.points.rows())), 3.0, 10.0);
  for (std::size_t group = 0; group < dots.size(); ++group) {
    page.add(R"(<path stroke-linecap="round" stroke=")" + detail::class_color(group) + "\"" +
             svg::number("stroke-width", diameter) + " d=\"" + dots[group] + "\"/>");
  }
  for (std::size_t row = 0; row < plot.centres.rows(); ++row) {
    const auto [x, y] = frame.place(plot.centres, row);
    page.add("<circle" + svg::number("cx", x) + svg::number("cy", y) +
             svg::number("r", plot.centres.rows() > 50 ? 3.5 : 7) +
             R"( fill="white" stroke="black" stroke-width="2"/>)");
  }
  if (plot.names.size() <= 60) detail::draw_names(page, frame, plot);
  page.legend(plot_frame::left + plot_frame::side + 20, plot_frame::top, plot.groups);
  return std::move(page).finish();
}

}  // namespace io
}  // namespace hyperlz
