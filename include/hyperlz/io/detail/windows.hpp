#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/notes.hpp>
#include <hyperlz/io/read_options.hpp>
#include <map>
#include <set>
#include <string>

namespace hyperlz::detail {

inline std::size_t count_windows(std::size_t instants, const io::read_options& options) {
  const std::size_t step = options.step != 0 ? options.step : options.window;
  const std::size_t whole = instants < options.window ? 0 : (instants - options.window) / step + 1;
  const bool has_remainder = whole * step < instants && (whole == 0 || (whole - 1) * step + options.window < instants);
  return whole + (options.keep_remainder && has_remainder ? 1 : 0);
}

/// Windows share their recording's samples. They are named `recording:first instant`, counting from 0 and on through
/// the recordings of one name.
inline dataset cut_windows(const dataset& recordings, const io::read_options& options, note_list& notes) {
  std::size_t total = 0;
  for (const shared_series& whole : recordings.signals) total += count_windows(whole.rows(), options);
  if (total == 0) {
    const std::size_t longest = std::ranges::max(recordings.signals, {}, &shared_series::rows).rows();
    throw input_error{recordings.names.front() + ": no recording is as long as the window of " +
                      std::to_string(options.window) + "; the longest, in adjacent rows of one class, has " +
                      counted(longest, "instant")};
  }
  dataset items = recordings.without_items();
  items.signals.reserve(total);
  items.names.reserve(total);
  items.labels.reserve(total);
  items.windows.reserve(total);
  items.origins.reserve(recordings.origins.empty() ? 0 : total);
  std::map<std::string, std::size_t> instants_before;
  std::set<std::string> lost{recordings.labels.begin(), recordings.labels.end()};
  for (std::size_t recording = 0; recording < recordings.size(); ++recording) {
    const shared_series& whole = recordings.signals[recording];
    const std::string& name = recordings.names[recording];
    std::size_t& before = instants_before[name];
    std::size_t end = 0;
    for (std::size_t window = 0; window < count_windows(whole.rows(), options); ++window) {
      const std::size_t begin = window * (options.step != 0 ? options.step : options.window);
      end = begin + std::min(options.window, whole.rows() - begin);
      items.add(whole.part(begin, end), name + ":" + std::to_string(before + begin), recordings.labels[recording]);
      items.windows.push_back({recording, begin, end});
      if (!recordings.groups.empty()) items.groups.push_back(recordings.groups[recording]);
      if (!recordings.origins.empty()) items.origins.push_back(recordings.origins[recording]);
    }
    before += whole.rows();
    if (end == 0) {
      notes.add(name, "left out, as shorter than a window");
    } else {
      notes.add(name, whole.rows() - end, "instant", "dropped after the last whole window");
      lost.erase(recordings.labels[recording]);
    }
  }
  lost.erase("");
  for (const std::string& label : lost)
    notes.add("class " + in_quotes(label), "lost, since no recording of it fills a window");
  return items;
}

}  // namespace hyperlz::detail
