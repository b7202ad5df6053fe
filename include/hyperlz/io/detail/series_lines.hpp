#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/io/detail/cells.hpp>
#include <hyperlz/io/detail/file_job.hpp>
#include <hyperlz/io/detail/missing_values.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// What .ts and .arff files share: a header of `@` lines, and then one series a line.
class series_lines {
 public:
  using channel_list = std::vector<std::vector<double>>;

  series_lines(io::input_file file, file_job& job) : lines_{std::move(file)}, job_{&job}, gaps_{job.options->missing} {}

  [[noreturn]] void fail(const std::string& cause) const { lines_.fail(cause); }

  std::optional<std::string_view> next() {
    while (const auto raw = lines_.next()) {
      const std::string_view line = trimmed(*raw);
      if (!line.empty() && line.front() != '#' && line.front() != '%') return line;
    }
    return std::nullopt;
  }

  /// Calls `on_key(key in lower case, rest of the line)` up to `@data`.
  template <class OnKey>
  void read_header(const OnKey& on_key) {
    while (const auto line = next()) {
      const std::string key = lower_case(first_word(*line));
      if (key == "@data") return;
      on_key(key, trimmed(line->substr(key.size())));
    }
    fail("there is no @data line");
  }

  void declare_class(std::string_view name) { classes_.emplace(plain_label(name), lower_case(plain_label(name))); }

  /// A class in the header's spelling, since some writers lower the letters of one or the other.
  [[nodiscard]] std::string label_of(std::string_view text) const {
    std::string label = text == "?" ? "" : plain_label(text);
    if (label.empty() || classes_.empty() || classes_.contains(label)) return label;
    const auto found = std::ranges::find(classes_, lower_case(label), [](const auto& entry) { return entry.second; });
    if (found == classes_.end())
      fail("the header does not declare the class " + in_quotes(text) + "; the line may be cut short");
    return found->first;
  }

  [[nodiscard]] double value_of(std::string_view cell) const {
    cell = trimmed(cell);
    if (const auto value = parse_number(cell)) return *value;
    if (!is_missing(cell)) fail(in_quotes(cell) + " is not a finite number");
    return NAN;
  }

  /// Where the header has promised a number, and 0 is no promise.
  void require(std::size_t promised, std::size_t found, const std::string& noun) const {
    if (promised == 0 || found == promised) return;
    fail(counted(found, noun) + " where the header says " + std::to_string(promised) +
         (found < promised ? "; the line may be cut short" : ""));
  }

  void add(const channel_list& channels, std::string label) {
    if (items_.size() != 0 && channels.size() != items_.signals.front().columns()) {
      fail(counted(channels.size(), "channel") + " where other lines have " +
           std::to_string(items_.signals.front().columns()));
    }
    const std::size_t length = channels.front().size();
    for (const std::vector<double>& channel : channels) {
      if (channel.size() == length) continue;
      fail("the channels differ in length, with " + std::to_string(length) + " and " +
           counted(channel.size(), "value") + "; resample them to one rate");
    }
    series signal = series::for_overwrite(length, channels.size());
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      for (std::size_t at = 0; at < length; ++at) signal(at, channel) = channels[channel][at];
    }
    items_.add(gaps_.mend(std::move(signal), [this](std::size_t /*row*/) { return lines_.where(); }),
               job_->file->name + ":" + std::to_string(items_.size() + 1), std::move(label));
  }

  dataset finish() && {
    gaps_.report(lines_.name(), job_->notes);
    return std::move(items_);
  }

 private:
  io::line_reader lines_;
  file_job* job_;
  gap_filler gaps_;
  std::map<std::string, std::string> classes_;
  dataset items_;
};

}  // namespace hyperlz::detail
