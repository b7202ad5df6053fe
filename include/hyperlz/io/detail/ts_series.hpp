#pragma once

#include <cstddef>
#include <hyperlz/io/detail/series_lines.hpp>
#include <string>
#include <string_view>
#include <utility>

// The .ts format of the UCR and UEA archives, sktime and aeon.
namespace hyperlz::detail {

/// With `has_times` a value is a pair such as `(2007-01-01 00:00:00,241.97)`, and the time is dropped.
inline series_lines::channel_list ts_channels(const series_lines& lines, std::string_view text, bool has_times) {
  series_lines::channel_list channels(has_times ? 1 : 0);
  for_each_part(text, has_times ? ")" : ":", [&](std::string_view part) {
    part = trimmed(part);
    if (!has_times || part.starts_with(':')) channels.emplace_back();
    if (!has_times) {
      for_each_part(part, ",", [&](std::string_view cell) { channels.back().push_back(lines.value_of(cell)); });
    } else if (!part.empty()) {
      channels.back().push_back(lines.value_of(part.substr(part.rfind(',') + 1)));
    }
  });
  return channels;
}

inline dataset read_ts(io::input_file file, file_job& job) {
  series_lines lines{std::move(file), job};
  bool has_classes = false;
  bool has_targets = false;
  bool has_times = false;
  bool may_differ = false;
  std::size_t length = 0;
  std::size_t channels = 0;
  lines.read_header([&](const std::string& key, std::string_view rest) {
    const bool is_true = lower_case(first_word(rest)) == "true";
    has_classes |= is_true && key == "@classlabel";
    has_targets |= is_true && key == "@targetlabel";
    has_times |= is_true && key == "@timestamps";
    may_differ |= !is_true && key == "@equallength";
    if (key == "@serieslength") length = parse_count(rest).value_or(0);
    if (key == "@dimensions" || key == "@dimension") channels = parse_count(rest).value_or(0);
    if (key == "@univariate" && is_true) channels = 1;
    while (key == "@classlabel" && is_true && !(rest = trimmed(rest.substr(first_word(rest).size()))).empty())
      lines.declare_class(first_word(rest));
  });
  while (auto line = lines.next()) {
    std::string label;
    if (has_classes || has_targets) {
      const std::size_t colon = line->rfind(':');
      const std::string_view text = colon == std::string_view::npos ? "" : trimmed(line->substr(colon + 1));
      if (text.empty() || text.find(',') != std::string_view::npos)
        lines.fail("there is no label; the line may be cut short");
      label = lines.label_of(text);
      line = line->substr(0, colon);
    }
    const series_lines::channel_list values = ts_channels(lines, *line, has_times);
    lines.require(channels, values.size(), "channel");
    lines.require(may_differ ? 0 : length, values.front().size(), "value");
    lines.add(values, std::move(label));
  }
  dataset items = std::move(lines).finish();
  items.has_targets = has_targets;
  return items;
}

}  // namespace hyperlz::detail
