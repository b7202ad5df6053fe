#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/io/detail/mapped_file.hpp>
#include <hyperlz/io/detail/measurements.hpp>
#include <hyperlz/io/detail/name_list.hpp>
#include <hyperlz/io/detail/tsplib.hpp>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/npy_array.hpp>
#include <hyperlz/io/read_points.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace hyperlz {
namespace detail {

[[noreturn]] inline void refuse_missing_value(const std::string& where) {
  throw input_error{where + ": a value is missing or not finite; --missing drop leaves such points out"};
}

inline void begin_points(file_job& job, io::item_format format) {
  refuse_unused_options(*job.options, {&format, 1}, job.path());
  if (job.options->characters || job.options->axes)
    throw input_error{job.path() + " holds points, to which --characters and --axes do not apply"};
  job.notes.add(job.path(), "read as points, from " +
                                std::string{format == io::item_format::table ? "a table" : spelling_of(format)});
}

template <class Real>
std::optional<io::mapped_points> map_rows(const io::npy_array& array, file_job& job) {
  const std::optional<std::size_t> offset = array.offset_of_rows<Real>();
  if (!offset) return std::nullopt;
  const std::size_t size = array.shape()[0];
  const auto mapping = map_file(job.path(), *offset + size * array.shape()[1] * sizeof(Real));
  const matrix_view points{reinterpret_cast<const Real*>(mapping.get() + *offset), size, array.shape()[1]};
  for (std::size_t row = 0; row < size; ++row) {
    // With no early exit, this loop is vector instructions.
    unsigned missing = 0;
    for (const Real value : points.row(row))
      missing |= std::isfinite(static_cast<std::conditional_t<std::is_class_v<Real>, float, Real>>(value)) ? 0U : 1U;
    if (missing == 0) continue;
    if (job.options->missing == io::missing_rule::drop) return std::nullopt;
    refuse_missing_value(number_rows{job.path(), {}, {}}.where(row));
  }
  io::mapped_points set{.points = points, .notes = job.notes.lines(), .mapping = mapping};
  name_list{job.options->label_file}.assign(set.labels, size, "point");
  return set;
}

/// `set` has all but its points. Those that stay keep their numbers as names.
template <std::floating_point Real>
void take_whole_points(io::point_set& set, matrix<Real> points, const number_rows& rows, file_job& job) {
  name_list{job.options->label_file}.assign(set.labels, points.rows(), "point");
  const auto is_finite = [](Real value) { return std::isfinite(value); };
  if (std::ranges::all_of(points.values(), is_finite)) {
    set.points = std::move(points);
    return;
  }
  if (set.names.empty()) set.names = numbered_columns(points.rows());
  std::size_t kept = 0;
  for (std::size_t row = 0; row < points.rows(); ++row) {
    if (std::ranges::all_of(points.row(row), is_finite)) {
      if (kept != row) std::ranges::copy(points.row(row), points.row(kept).begin());
      set.names[kept].swap(set.names[row]);
      if (!set.labels.empty()) set.labels[kept].swap(set.labels[row]);
      ++kept;
    } else if (job.options->missing != io::missing_rule::drop) {
      refuse_missing_value(rows.where(row));
    }
  }
  if (kept == 0) throw input_error{rows.file + ": every point lacks a value"};
  job.notes.add(rows.file, points.rows() - kept, "point", "left out for a missing value");
  set.names.resize(kept);
  set.labels.resize(std::min(set.labels.size(), kept));
  set.points = matrix<Real>{points.view().block(0, 0, kept, points.columns())};
}

inline number_rows read_point_table(io::input_file file, file_job& job, io::point_set& set) {
  const io::table cells = open_table(std::move(file), job, false);
  const column_roles roles{cells, job, job.options->label};
  number_rows rows = rows_of_table(cells, roles, job);
  if (!rows.are_columns_settled) {
    measurement_vote vote{row_meaning::point};
    vote.add(rows, class_index{rows.labels}.of_item);
    vote.apply(rows, job.notes, std::nullopt);
  }
  if (const auto column = roles.row_names()) {
    for (std::size_t row = 0; row < cells.rows(); ++row) set.names.emplace_back(cells.cell(row, *column));
  }
  job.notes.add(rows.columns.size() == 1 ? "column" : "columns", listed(rows.names_of_columns()));
  return rows;
}

}  // namespace detail

namespace io {

HYPERLZ_IMPL bool holds_sequences(const std::filesystem::path& path, const read_options& options) {
  const source named{path, path.string(), {}};
  const detail::precedent none;
  detail::file_job job{&named, &options, &none};
  input_file file{path, compression::expand, options.memory};
  if (options.format == item_format::by_extension && holds_residues(detail::format_of_contents(file.peek(4096))))
    return true;
  if (options.columns.size() != 1) return false;
  const table cells = detail::open_table(std::move(file), job, false);
  return detail::column_roles{cells, job, options.label}.choose_texts(job);
}

HYPERLZ_IMPL point_set read_points(const std::filesystem::path& path, const read_options& options) {
  const source named{path, path.string(), {}};
  const detail::precedent none;
  detail::file_job job{&named, &options, &none};
  input_file file{path, compression::expand, options.memory};
  item_format format = format_of(path, options);
  if (format == item_format::by_extension) format = detail::format_of_contents(file.peek(4096));
  if (holds_residues(format))
    throw input_error{job.path() + " holds sequences and no points; give --format " + detail::spelling_of(format)};
  if (format != item_format::tsplib && format != item_format::npy) format = item_format::table;
  detail::begin_points(job, format);

  point_set set;
  detail::number_rows rows{job.path(), {}, {}};
  if (format == item_format::tsplib) {
    rows.values = detail::read_tsplib(std::move(file));
  } else if (format == item_format::table) {
    rows = detail::read_point_table(std::move(file), job, set);
  } else if (npy_array array{std::move(file)}; array.shape().size() == 3) {
    throw input_error{job.path() + ": an array of points has at most two dimensions"};
  } else if (array.fits_float() && options.label.empty() && options.columns.empty()) {
    detail::take_whole_points(set, array.read<float>(), rows, job);
  } else {
    rows = detail::rows_of_array(array.read<double>(), job);
    detail::choose_array_columns(rows, job);
  }
  if (rows.values.rows() != 0) {
    set.labels = std::move(rows.labels);
    set.columns = rows.column_names;
    detail::take_whole_points(set, std::move(rows.values), rows, job);
  }
  set.notes = job.notes.lines();
  return set;
}

HYPERLZ_IMPL std::optional<mapped_points> map_points(const std::filesystem::path& path, const read_options& options) {
  if (path == "-" || !is_regular_file(path) || format_of(path, options) != item_format::npy || !options.label.empty() ||
      !options.columns.empty())
    return std::nullopt;
  const source named{path, path.string(), {}};
  const detail::precedent none;
  detail::file_job job{&named, &options, &none};
  detail::begin_points(job, item_format::npy);
  const npy_array array{path};
  if (auto set = detail::map_rows<float>(array, job)) return set;
  if (auto set = detail::map_rows<float16>(array, job)) return set;
  return detail::map_rows<double>(array, job);
}

}  // namespace io
}  // namespace hyperlz
