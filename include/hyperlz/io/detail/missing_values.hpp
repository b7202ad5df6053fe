#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/series.hpp>
#include <hyperlz/io/detail/notes.hpp>
#include <hyperlz/io/read_options.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::detail {

inline bool is_gap(double value) { return std::isnan(value); }

inline series take_rows(const series& signal, std::span<const std::size_t> rows) {
  series part = series::for_overwrite(rows.size(), signal.columns());
  for (std::size_t row = 0; row < rows.size(); ++row) std::ranges::copy(signal.row(rows[row]), part.row(row).begin());
  return part;
}

inline series take_rows(const series& signal, std::size_t begin, std::size_t end) {
  return series{signal.view().block(begin, 0, end - begin, signal.columns())};
}

/// Applies the rule for missing values, which are NaN, and counts them.
class gap_filler {
 public:
  /// `channels` are for messages.
  explicit gap_filler(io::missing_rule rule, std::vector<std::string> channels = {})
      : rule_{rule}, channels_{std::move(channels)} {}

  /// Instants at the end with no values at all are padding. `where(row)` names a place for messages.
  template <class Where>
  series mend(series signal, const Where& where) {
    std::size_t length = signal.rows();
    while (length > 0 && std::ranges::all_of(signal.row(length - 1), is_gap)) --length;
    if (length == 0) throw input_error{where(0) + ": the series has no values"};
    padding_ += signal.rows() - length;
    if (length < signal.rows()) signal = take_rows(signal, 0, length);
    const auto gaps = static_cast<std::size_t>(std::ranges::count_if(signal.values(), is_gap));
    if (gaps == 0) return signal;
    count_ += gaps;

    std::vector<std::size_t> whole;
    for (std::size_t row = 0; row < length; ++row) {
      if (std::ranges::none_of(signal.row(row), is_gap)) {
        whole.push_back(row);
      } else if (rule_ == io::missing_rule::refuse) {
        throw input_error{where(row) + ": a value is missing"};
      }
    }
    if (rule_ == io::missing_rule::drop && whole.empty())
      throw input_error{where(0) + ": every instant of the series lacks a value"};
    if (rule_ == io::missing_rule::drop) return take_rows(signal, whole);
    for (std::size_t channel = 0; channel < signal.columns(); ++channel) {
      if (interpolate(signal, channel)) continue;
      throw input_error{where(0) + ": channel " +
                        (channels_.empty() ? std::to_string(channel + 1) : in_quotes(channels_[channel])) +
                        " has no values"};
    }
    return signal;
  }

  void report(const std::string& file, note_list& notes) const {
    notes.add(file, padding_, "empty instant", "dropped from the end of a series");
    notes.add(file, count_, "missing value",
              rule_ == io::missing_rule::drop ? "dropped with their instants" : "interpolated");
  }

 private:
  static bool interpolate(series& signal, std::size_t channel) {
    std::size_t gap = 0;  // the first row after the last value
    for (std::size_t row = 0; row < signal.rows(); ++row) {
      const double after = signal(row, channel);
      if (is_gap(after)) continue;
      const double before = gap == 0 ? after : signal(gap - 1, channel);
      for (std::size_t at = gap; at < row; ++at)
        signal(at, channel) =
            std::lerp(before, after, static_cast<double>(at - gap + 1) / static_cast<double>(row - gap + 1));
      gap = row + 1;
    }
    for (std::size_t at = gap; at < signal.rows() && gap != 0; ++at) signal(at, channel) = signal(gap - 1, channel);
    return gap != 0;
  }

  io::missing_rule rule_;
  std::vector<std::string> channels_;
  std::size_t count_ = 0;
  std::size_t padding_ = 0;
};

}  // namespace hyperlz::detail
