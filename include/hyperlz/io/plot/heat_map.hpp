#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/plot/png.hpp>
#include <hyperlz/io/plot/svg.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {
namespace io {

struct heat_map_axis {
  std::span<const std::string> names;
  std::span<const std::string> labels;
  std::vector<std::size_t> order;  ///< The items from first to last
};

}  // namespace io

namespace detail {

/// From dark blue at 0 to pale yellow at 1.
inline std::array<double, 3> heat_color(double level) {
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{8, 29, 88}, {34, 94, 168}, {65, 182, 196}, {199, 233, 180}, {255, 255, 217}}};
  const auto stop = static_cast<std::size_t>(std::clamp(4 * level, 0.0, 3.0));
  const auto mix = [&](std::size_t channel) {
    return std::lerp(stops[stop][channel], stops[stop + 1][channel], 4 * level - static_cast<double>(stop));
  };
  return {mix(0), mix(1), mix(2)};
}

/// Up to 70 items are named one by one. More are shown as bands of their classes, or by every so many names.
class heat_map_side {
 public:
  static constexpr double length = 770;

  explicit heat_map_side(const io::heat_map_axis& axis)
      : axis_{&axis}, classes_{axis.labels}, cell_{length / static_cast<double>(axis.order.size())} {}

  [[nodiscard]] double margin() const {
    return 36 + caption_width(shows_classes() ? classes_.names : axis_->names, 11);
  }

  /// `edge` is where the map ends across this side, and `start` where it begins along it.
  void draw(svg& page, double edge, double start, bool is_bottom) const {
    const std::vector<std::size_t>& order = axis_->order;
    double free_from = -HUGE_VAL;
    const auto write = [&](double middle, const std::string& text) {
      if (middle < free_from) return;
      free_from = middle + 10.9;
      page.label(is_bottom ? start + middle : edge - 14, is_bottom ? edge + 14 : start + middle, caption(text), 11,
                 "end", "#222", is_bottom);
    };
    for (std::size_t begin = 0, end = 1; begin < order.size() && classes_.has_labels(); begin = end++) {
      const std::uint32_t group = classes_.of_item[order[begin]];
      while (end < order.size() && classes_.of_item[order[end]] == group) ++end;
      const double from = cell_ * static_cast<double>(begin);
      const double size = cell_ * static_cast<double>(end - begin);
      is_bottom ? page.rectangle(start + from, edge + 2, size, 8, class_color(group))
                : page.rectangle(edge - 10, start + from, 8, size, class_color(group));
      if (shows_classes()) write(from + size / 2, classes_.names[group]);
    }
    for (std::size_t at = 0; at < order.size() && !shows_classes(); ++at)
      write(cell_ * (static_cast<double>(at) + 0.5), axis_->names[order[at]]);
  }

 private:
  [[nodiscard]] bool shows_classes() const { return classes_.has_labels() && axis_->order.size() > 70; }

  const io::heat_map_axis* axis_;
  class_index classes_;
  double cell_;
};

}  // namespace detail

namespace io {

/// An SVG document with one pixel an entry, or a sample of 1,540 by 1,540 of them. The colors span the middle
/// 98% of the values beside the diagonal, since distances crowd into a narrow range.
template <class Number>
std::string heat_map_svg(const std::string& title, matrix_view<const Number> values, const heat_map_axis& rows,
                         const heat_map_axis& columns) {
  using side = detail::heat_map_side;
  // Small maps repeat their pixels, for viewers that would blur them.
  const auto pixels_for = [](std::size_t items) {
    return items < 770 ? items * (770 / items + 1) : std::min<std::size_t>(items, 1540);
  };
  matrix<std::uint8_t> pixels{pixels_for(values.rows()), pixels_for(values.columns())};
  const auto row_at = [&](std::size_t pixel) {
    return rows.order[pixel / pixels.columns() * values.rows() / pixels.rows()];
  };
  const auto column_at = [&](std::size_t pixel) {
    return columns.order[pixel % pixels.columns() * values.columns() / pixels.columns()];
  };
  std::vector<double> sample;
  for (std::size_t pixel = 0; pixel < pixels.values().size(); pixel += 7) {
    if (row_at(pixel) != column_at(pixel) || values.rows() != values.columns() || values.rows() == 1)
      sample.push_back(values(row_at(pixel), column_at(pixel)));
  }
  std::ranges::sort(sample);
  const double low = sample[sample.size() / 100];
  const double high = std::max(sample[sample.size() - 1 - sample.size() / 100], low + 1e-9);
  for (std::size_t pixel = 0; pixel < pixels.values().size(); ++pixel) {
    pixels.values()[pixel] = static_cast<std::uint8_t>(
        255 * std::clamp((values(row_at(pixel), column_at(pixel)) - low) / (high - low), 0.0, 1.0));
  }
  std::string palette;
  for (int level = 0; level < 256; ++level) {
    for (const double channel : detail::heat_color(level / 255.0))
      palette += static_cast<char>(static_cast<unsigned char>(channel));
  }

  const side left{rows};
  const side bottom{columns};
  constexpr double top = 44;
  const double right = left.margin() + side::length;
  detail::svg page{right + 110, top + side::length + bottom.margin(), title};
  using detail::svg;
  page.add("<image" + svg::number("x", left.margin()) + svg::number("y", top) + svg::number("width", side::length) +
           svg::number("height", side::length) + R"( preserveAspectRatio="none" xlink:href=")" +
           detail::png_address(pixels, palette) + "\"/>");
  left.draw(page, left.margin(), top, false);
  bottom.draw(page, top + side::length, left.margin(), true);
  for (int step = 0; step <= 60; ++step) {
    page.rectangle(right + 16, top + 4 * step, 16, 4.5, detail::hex_color(detail::heat_color(1 - step / 60.0)));
    if (step % 15 == 0)
      page.label(right + 38, top + 4 * step + 2, detail::rounded(std::lerp(high, low, step / 60.0), 3), 12);
  }
  return std::move(page).finish();
}

/// An SVG document of counts by true class, down, and predicted class, across. Shades are shares of a row.
inline std::string confusion_svg(const std::string& title, const matrix<std::uint64_t>& counts,
                                 std::span<const std::string> classes) {
  const auto size = static_cast<double>(classes.size());
  const double cell = std::clamp(700 / size, 14.0, 64.0);
  const double font = std::min(13.0, cell * 0.42);
  const double margin = 48 + detail::caption_width(classes, 12);
  constexpr double top = 44;
  const double length = cell * size;
  detail::svg page{margin + length + 24, top + length + margin, title};
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    const double offset = cell * static_cast<double>(truth);
    page.label(margin - 6, top + offset + cell / 2, detail::caption(classes[truth]), 12, "end");
    page.label(margin + offset + cell / 2, top + length + 6, detail::caption(classes[truth]), 12, "end", "#222", true);
    double total = 0;
    for (const std::uint64_t count : counts.row(truth)) total += static_cast<double>(count);
    for (std::size_t guess = 0; guess < classes.size(); ++guess) {
      if (counts(truth, guess) == 0) continue;
      const double share = static_cast<double>(counts(truth, guess)) / total;
      const double x = margin + cell * static_cast<double>(guess);
      page.rectangle(x, top + offset, cell, cell, detail::hex_color(detail::heat_color(0.9 - 0.9 * share)), "white");
      page.label(x + cell / 2, top + offset + cell / 2, std::to_string(counts(truth, guess)), font, "middle",
                 share > 0.55 ? "white" : "#222");
    }
  }
  page.rectangle(margin, top, length, length, "none", "#333");
  page.label(14, top + length / 2, "true class", 13, "middle", "#222", true);
  page.label(margin + length / 2, top + length + margin - 16, "predicted class", 13, "middle");
  return std::move(page).finish();
}

}  // namespace io
}  // namespace hyperlz
