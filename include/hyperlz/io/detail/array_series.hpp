#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/detail/table_series.hpp>
#include <hyperlz/io/npy_array.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// A NumPy array as series.
namespace hyperlz::detail {

/// Unless told: items by instants, or with windows instants by channels; and items by channels by instants.
inline io::axis_order axes_of(const std::vector<std::size_t>& shape, const file_job& job) {
  using enum io::axis_order;
  const io::read_options& options = *job.options;
  if (shape.size() == 3 && options.axes == no_channels)
    throw input_error{job.path() + ": an array of three axes has channels"};
  if (options.axes || shape.size() == 1) return shape.size() == 1 ? channels_last : *options.axes;
  const auto refuse_if = [&](bool is_unlikely, const std::string& assumed, const std::string& others,
                             const char* same) {
    const dataset* earlier = job.earlier->items;
    const bool has_precedent =
        earlier != nullptr && earlier->has_series() &&
        (earlier->signals.front().rows() == shape.back() || earlier->signals.front().columns() == shape[1]);
    if (!is_unlikely || has_precedent) return;
    throw input_error{job.path() + ": this would be " + assumed + "; give " + others + ", or --axes " + same +
                      " if this is meant"};
  };
  if (shape.size() == 3) {
    refuse_if(shape[1] > shape[2],
              counted(shape[0], "item") + " by " + counted(shape[1], "channel") + " by " + counted(shape[2], "instant"),
              "--axes channels-last for items by instants by channels", "channels-first");
    return channels_first;
  }
  if (options.window != 0) {
    refuse_if(shape[1] > shape[0], counted(shape[0], "instant") + " by " + counted(shape[1], "channel"),
              "--axes channels-first for channels by instants, --axes no-channels for items by instants",
              "channels-last");
    return channels_last;
  }
  refuse_if(shape[1] < 15 && shape[0] > 10 * shape[1],
            counted(shape[0], "item") + " by " + counted(shape[1], "instant"),
            "--axes channels-last for instants by channels", "no-channels");
  return no_channels;
}

/// Square, with no negative value, and each row least on the diagonal.
inline bool looks_like_distances(const matrix<double>& values) {
  if (values.rows() != values.columns() || values.rows() < 3) return false;
  for (std::size_t row = 0; row < values.rows(); ++row) {
    const auto [least, most] = std::ranges::minmax(values.row(row));
    if (least < 0 || least == most || values(row, row) > least + (most - least) / 10) return false;
  }
  return true;
}

/// Gives rows if the array is one recording.
inline std::variant<dataset, number_rows> read_series_array(io::input_file file, file_job& job) {
  const io::read_options& options = *job.options;
  io::npy_array array{std::move(file)};
  const std::vector<std::size_t> shape = array.shape();
  const io::axis_order axes = axes_of(shape, job);
  matrix<double> values = array.read<double>();
  if (shape.size() == 2 && !options.axes && looks_like_distances(values)) {
    throw input_error{job.path() +
                      ": this looks like a matrix of distances; give the items themselves, or --axes no-channels if "
                      "its rows are series"};
  }
  if (shape.size() == 2 && axes == io::axis_order::channels_first) {
    auto turned = matrix<double>::for_overwrite(shape[1], shape[0]);
    for (std::size_t at = 0; at < values.values().size(); ++at)
      turned(at % shape[1], at / shape[1]) = values.values()[at];
    values = std::move(turned);
  }
  number_rows rows = rows_of_array(std::move(values), job);
  if (shape.size() == 3) {
    if (job.earlier->items == nullptr && !(options.label.empty() && options.group.empty() && options.columns.empty()))
      throw input_error{job.path() +
                        ": an array of three axes has no columns to name; --labels and --groups take files"};
    const bool is_interleaved = axes == io::axis_order::channels_last;
    return series_by_row(rows, shape[is_interleaved ? 2 : 1], is_interleaved, job);
  }
  choose_array_columns(rows, job);
  if (axes != io::axis_order::no_channels) return rows;
  dataset items = series_by_row(rows, 1, false, job);
  items.table = {rows.width, {}, true};
  return items;
}

}  // namespace hyperlz::detail
