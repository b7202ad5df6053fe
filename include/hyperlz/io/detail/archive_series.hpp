#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/column_roles.hpp>
#include <hyperlz/io/detail/missing_values.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <hyperlz/io/sources.hpp>
#include <string>
#include <string_view>
#include <vector>

// The .ts and .arff formats of the UCR and UEA archives: one series a line, after a header.
namespace hyperlz::detail {

class archive_reader {
 public:
  archive_reader(const io::source& file, const io::read_options& options)
      : lines_{file.path}, name_{file.name}, gaps_{options.missing} {}

  dataset read_ts() && {
    bool has_label = false;
    bool has_times = false;
    read_header([&](const std::string& key, std::string_view rest) {
      const bool is_true = lower_case(rest).starts_with("true");
      has_label |= is_true && (key == "@classlabel" || key == "@targetlabel");
      has_times |= is_true && key == "@timestamps";
    });
    while (auto line = next_line()) {
      const std::string label = has_label ? cut_label(*line, line->rfind(':')) : "";
      if (has_times) {
        add_timed(*line, label);
      } else {
        add(*line, ":", label);
      }
    }
    return finish();
  }

  dataset read_arff() && {
    bool is_relational = false;
    bool has_label = false;
    std::size_t attributes = 0;
    read_header([&, this](const std::string& key, std::string_view rest) {
      if (key != "@attribute") return;
      if (has_label) lines_.fail("the class must be the last attribute, and all others numeric");
      const std::string lower = lower_case(rest);
      is_relational |= lower.ends_with("relational");
      has_label = lower.ends_with('}') || lower.ends_with("string");
      attributes += has_label || lower.ends_with("relational") ? 0U : 1U;
    });
    while (auto line = next_line()) {
      if (line->starts_with('{')) lines_.fail("sparse ARFF is not supported");
      const bool is_quoted = line->size() > 1 && (line->ends_with('\'') || line->ends_with('"'));
      const std::size_t label_start = is_quoted ? opening_quote(*line) : std::string_view::npos;
      const std::string label = has_label ? cut_label(*line, line->rfind(',', label_start)) : "";
      if (add(is_relational ? unquoted(*line) : *line, "\\n", label) != attributes) {
        lines_.fail("the line does not have the " + std::to_string(attributes) +
                    " values that the header names; it may be cut short");
      }
    }
    return finish();
  }

 private:
  std::optional<std::string_view> next_line() {
    while (const auto raw = lines_.next()) {
      const std::string_view line = trimmed(*raw);
      if (!line.empty() && line.front() != '#' && line.front() != '%') return line;
    }
    return std::nullopt;
  }

  template <class OnKey>
  void read_header(const OnKey& on_key) {
    while (const auto line = next_line()) {
      const std::size_t blank = std::min(line->find_first_of(blanks), line->size());
      const std::string key = lower_case(line->substr(0, blank));
      if (key == "@data") return;
      on_key(key, trimmed(line->substr(blank)));
    }
    lines_.fail("there is no @data line");
  }

  static std::size_t opening_quote(std::string_view line) {
    std::size_t at = line.size() - 1;
    do {
      at = line.rfind(line.back(), at - 1);
    } while (at != std::string_view::npos && at != 0 && line[at - 1] == '\\');
    return at;
  }

  static std::string_view unquoted(std::string_view text) {
    const bool is_quoted =
        text.size() >= 2 && (text.front() == '\'' || text.front() == '"') && text.back() == text.front();
    return is_quoted ? text.substr(1, text.size() - 2) : text;
  }

  std::string cut_label(std::string_view& line, std::size_t separator) const {
    if (separator == std::string_view::npos) lines_.fail("there is no label; the line may be cut short");
    const std::string_view text = trimmed(line.substr(separator + 1));
    if (text.empty() || (unquoted(text) == text && text.find(',') != std::string_view::npos))
      lines_.fail("there is no label; the line may be cut short");
    line = trimmed(line.substr(0, separator));
    std::string label;
    bool is_escaped = false;
    for (const char symbol : unquoted(text)) {
      is_escaped = !is_escaped && symbol == '\\';
      if (!is_escaped) label += symbol;
    }
    return text == "?" ? "" : column_roles::plain_label(label);
  }

  [[nodiscard]] double value_of(std::string_view cell) const {
    cell = unquoted(trimmed(cell));
    if (const auto value = parse_number(cell)) return *value;
    if (!is_missing(cell)) lines_.fail(in_quotes(cell) + " is not a finite number");
    return NAN;
  }

  /// Returns the length before any padding is dropped.
  std::size_t add(std::string_view text, std::string_view between_channels, const std::string& label) {
    std::vector<std::vector<double>> channels;
    for_each_part(text, between_channels, [&, this](std::string_view channel) {
      std::vector<double>& values = channels.emplace_back();
      for_each_part(channel, ",", [&, this](std::string_view cell) { values.push_back(value_of(cell)); });
    });
    return add_channels(channels, label);
  }

  /// Pairs such as `(2007-01-01 00:00:00,241.97)`. The times are dropped.
  void add_timed(std::string_view text, const std::string& label) {
    std::vector<std::vector<double>> channels(1);
    for_each_part(text, ")", [&, this](std::string_view pair) {
      pair = trimmed(pair);
      if (pair.starts_with(':')) channels.emplace_back();
      if (!pair.empty()) channels.back().push_back(value_of(pair.substr(pair.rfind(',') + 1)));
    });
    add_channels(channels, label);
  }

  std::size_t add_channels(const std::vector<std::vector<double>>& channels, const std::string& label) {
    if (items_.size() != 0 && channels.size() != items_.signals.front().columns()) {
      lines_.fail(std::to_string(channels.size()) + " channels where other lines have " +
                  std::to_string(items_.signals.front().columns()));
    }
    std::size_t length = 0;
    std::size_t values = 0;
    for (const auto& channel : channels) {
      length = std::max(length, channel.size());
      values += channel.size();
    }
    if (length * channels.size() > 64 * values) lines_.fail("the channels differ too much in length");
    series signal{length, channels.size(), NAN};
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      for (std::size_t at = 0; at < channels[channel].size(); ++at) signal(at, channel) = channels[channel][at];
    }
    items_.add(gaps_.mend(std::move(signal), [&, this](std::size_t /*row*/) { return lines_.where(); }),
               name_ + ":" + std::to_string(items_.size() + 1), label);
    return length;
  }

  dataset finish() {
    gaps_.report(lines_.name(), items_);
    return std::move(items_);
  }

  io::line_reader lines_;
  std::string name_;
  gap_filler gaps_;
  dataset items_;
};

}  // namespace hyperlz::detail
