#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/classes.hpp>
#include <string>
#include <string_view>

namespace hyperlz::detail {

/// The bytes in the UTF-8 character at the start of `text`, or 0 if XML cannot hold it.
inline std::size_t xml_character_size(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
  if (byte(0) < 0x80) return byte(0) >= ' ' ? 1 : 0;
  const std::size_t size = byte(0) < 0xc2 ? 0 : byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : byte(0) < 0xf5 ? 4 : 0;
  unsigned code = byte(0) & (0x7fU >> size);
  for (std::size_t at = 1; at < size; ++at) {
    if (byte(at) >> 6 != 2) return 0;
    code = code << 6 | (byte(at) & 0x3f);
  }
  const bool is_shortest = size < 3 || code >= (size == 3 ? 0x800U : 0x10000U);
  return is_shortest && code <= 0x10ffff && code >> 11 != 0x1b && code >> 1 != 0x7fff ? size : 0;
}

inline std::string xml_text(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t size = xml_character_size(text);
    const char symbol = text.front();
    out += size == 0       ? "?"
           : symbol == '<' ? "&lt;"
           : symbol == '>' ? "&gt;"
           : symbol == '&' ? "&amp;"
                           : text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out;
}

inline std::string rounded(double value, int digits = 6) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, digits).ptr};
}

inline constexpr std::size_t longest_caption = 36;

/// Long names keep their ends, which is where paths differ.
inline std::string caption(std::string_view name) {
  if (name.size() <= longest_caption) return std::string{name};
  name.remove_prefix(name.size() - longest_caption + 3);
  while (!name.empty() && (name.front() & 0xc0) == 0x80) name.remove_prefix(1);
  return "..." + std::string{name};
}

/// Room for the longest of some captions.
inline double caption_width(std::span<const std::string> names, double font) {
  std::size_t longest = 0;
  for (const std::string& name : names) longest = std::max(longest, name.size());
  return 0.64 * font * static_cast<double>(std::min(longest, longest_caption));
}

inline std::string hex_color(std::array<double, 3> channels) {
  std::string text = "#";
  for (const double channel : channels) {
    const auto level = static_cast<std::size_t>(std::clamp(channel, 0.0, 255.0));
    (text += "0123456789abcdef"[level / 16]) += "0123456789abcdef"[level % 16];
  }
  return text;
}

/// Ten well-separated colors, and then hues that step by the golden angle.
inline std::string class_color(std::size_t number) {
  constexpr std::array<std::string_view, 10> first{"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7",
                                                   "#56b4e9", "#7b3294", "#8c6d31", "#999900", "#555555"};
  if (number < first.size()) return std::string{first[number]};
  const double hue = 2.399963 * static_cast<double>(number);
  const double middle = 95 + 30 * static_cast<double>(number % 3);
  return hex_color(
      {middle + 95 * std::cos(hue), middle + 80 * std::cos(hue - 2.094), middle + 95 * std::cos(hue + 2.094)});
}

class svg {
 public:
  svg(double width, double height, std::string_view title)
      : width_{std::max(width, 40 + 10.0 * static_cast<double>(title.size()))} {
    text_ =
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" font-family="sans-serif")" +
        number("width", width_) + number("height", height) + R"( viewBox="0 0 )" + rounded(width_) + " " +
        rounded(height) + "\">\n";
    rectangle(0, 0, width_, height, "white");
    label(20, 24, title, 16);
  }

  static std::string number(const std::string& name, double value) {
    return " " + name + "=\"" + rounded(std::round(value * 100) / 100, 9) + "\"";
  }

  void add(const std::string& element) { text_ += element + "\n"; }

  void rectangle(double x, double y, double width, double height, const std::string& fill,
                 const std::string& stroke = "none") {
    add("<rect" + number("x", x) + number("y", y) + number("width", width) + number("height", height) + " fill=\"" +
        fill + "\" stroke=\"" + stroke + "\"/>");
  }

  void line(double x1, double y1, double x2, double y2) {
    add("<line" + number("x1", x1) + number("y1", y1) + number("x2", x2) + number("y2", y2) +
        R"( stroke="#333" stroke-linecap="square"/>)");
  }

  /// `y` is the middle of the text's height. Upright text reads upwards.
  void label(double x, double y, std::string_view text, double font, const std::string& anchor = "start",
             const std::string& color = "#222", bool upright = false) {
    add("<text transform=\"translate(" + rounded(x) + " " + rounded(y) + (upright ? ") rotate(-90)\"" : ")\"") +
        number("y", 0.35 * font) + number("font-size", font) + " text-anchor=\"" + anchor + "\" fill=\"" + color +
        "\">" + xml_text(text) + "</text>");
  }

  static constexpr std::size_t most_legend_entries = 36;

  static double legend_width(const class_index& classes) {
    return classes.has_labels() && classes.size() <= most_legend_entries ? 44 + caption_width(classes.names, 12) : 0;
  }

  void legend(double x, double y, const class_index& classes) {
    for (std::size_t entry = 0; entry < classes.size() && legend_width(classes) > 0; ++entry, y += 18) {
      rectangle(x, y, 12, 12, class_color(entry));
      label(x + 18, y + 6, caption(classes.names[entry]), 12);
    }
  }

  std::string finish() && { return std::move(text_) + "</svg>\n"; }

 private:
  double width_;
  std::string text_;
};

}  // namespace hyperlz::detail
