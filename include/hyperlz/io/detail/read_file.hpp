#pragma once

#include <filesystem>
#include <hyperlz/io/detail/arff_series.hpp>
#include <hyperlz/io/detail/array_series.hpp>
#include <hyperlz/io/detail/json_lines.hpp>
#include <hyperlz/io/detail/recording_breaks.hpp>
#include <hyperlz/io/detail/table_series.hpp>
#include <hyperlz/io/detail/texts.hpp>
#include <hyperlz/io/detail/ts_series.hpp>
#include <hyperlz/io/fasta.hpp>
#include <hyperlz/io/formats.hpp>
#include <string>
#include <utility>
#include <variant>

namespace hyperlz::detail {

/// Rows of instants wait for the other files, which have a say in what is a channel.
using file_contents = std::variant<dataset, number_rows>;

struct opened_file {
  io::input_file file;
  io::item_format format;
};

/// A file whose name leaves its format open has that of its first bytes, or of the earlier items' table.
inline opened_file open_source(const file_job& job) {
  using enum io::item_format;
  const io::read_options& options = *job.options;
  const dataset* earlier = job.earlier->items;
  if (options.format == tsplib) throw input_error{job.path() + ": TSPLIB holds points, which are only for clustering"};
  const bool is_named = options.format != by_extension;
  const bool are_raw = earlier != nullptr && !earlier->has_series() && !earlier->has_records;
  io::item_format format = io::format_of(job.file->path, options);
  // Models of earlier versions took whole, and as stored, some files that now have a reader.
  if (format == tsplib || (are_raw && !is_named && (io::holds_residues(format) || format == jsonl) &&
                           io::format_of(earlier->names.front(), {}) == format))
    format = by_extension;
  if (are_raw && format == by_extension && !compression_of(earlier->sequences.front().substr(0, 10)).empty())
    format = bytes;
  if (format == by_extension && !are_raw) refuse_unread_format(job.file->path);

  io::input_file file{job.file->path, format == bytes ? io::compression::none : io::compression::expand,
                      options.memory};
  const bool is_open =
      !is_named &&
      (format == by_extension || (format == table && !is_among(format_extension(job.file->path), {".csv", ".tsv"})));
  if (const io::item_format found = is_open && !are_raw ? format_of_contents(file.peek(4096)) : by_extension;
      found != by_extension) {
    format = found;
  } else if (earlier != nullptr && earlier->table.width != 0 && !is_named &&
             (is_open || format == table || format == rows)) {
    format = earlier->table.is_by_row ? rows : earlier->has_series() || !is_open ? table : labeled_lines;
  }
  return {std::move(file), format};
}

inline file_contents read_table(io::input_file file, file_job& job) {
  const io::table cells = open_table(std::move(file), job, false);
  column_roles roles{cells, job, job.options->label};
  const dataset* earlier = job.earlier->items;
  if ((earlier == nullptr || !earlier->has_series()) && roles.choose_texts(job)) return texts_in(cells, roles, job);
  number_rows rows = rows_of_table(cells, roles, job);
  find_recordings(rows, cells, roles, job);
  return rows;
}

/// A name such as `train.tsv` is as common for texts as for series. The first column holds no labels if it has
/// fractions.
inline dataset read_rows(io::input_file file, file_job& job) {
  const io::table cells = open_table(std::move(file), job, true);
  if (job.options->format != io::item_format::rows && cells.columns() <= 4) {
    if (column_roles roles{cells, job, job.options->label}; roles.choose_texts(job)) return texts_in(cells, roles, job);
  }
  std::string label = job.options->label;
  const auto cell_of = [&](std::size_t row, std::size_t column) { return cells.cell(row, column); };
  if (label.empty() && !has_fractions(job, cells.rows(), 0, cell_of)) label = "1";
  const column_roles roles{cells, job, label};
  if (roles.values.size() == 1)
    throw input_error{job.path() + ": each row would be a series of one instant; give --format table"};
  job.notes.add(job.path(),
                roles.label ? "labels in " + in_quotes(cells.column_name(*roles.label)) : "no column of labels");
  dataset items = series_by_row(rows_of_table(cells, roles, job), 1, false, job);
  items.table = {cells.columns(), {}, true};
  job.subjects = roles.cells_of(roles.subjects(), "");
  return items;
}

inline dataset read_records(dataset records, file_job& job) {
  if (job.options->fasta_by_file || records.size() == 0) {
    job.notes.add(job.path(), records.size() > 1 ? records.size() : 0, "record", "joined by file");
    std::string whole;
    for (const std::string& record : records.sequences) whole += record;
    records = {};
    records.add(std::move(whole), job.file->name);
  }
  records.has_records = true;
  return records;
}

inline file_contents read_file(opened_file opened, file_job& job) {
  using enum io::item_format;
  io::input_file& file = opened.file;
  switch (opened.format) {
    case lines: return read_lines(std::move(file), job, !job.options->label.empty());
    case labeled_lines: return read_lines(std::move(file), job, true);
    case fasta: return read_records(fasta_records(io::line_reader{std::move(file)}), job);
    case fastq: return read_records(fastq_records(io::line_reader{std::move(file)}), job);
    case genbank: return read_records(genbank_records(io::line_reader{std::move(file)}), job);
    case jsonl: return read_json_lines(std::move(file), job);
    case table: return read_table(std::move(file), job);
    case rows: return read_rows(std::move(file), job);
    case ts: return read_ts(std::move(file), job);
    case arff: return read_arff(std::move(file), job);
    case npy: return read_series_array(std::move(file), job);
    default: return read_whole_file(std::move(file), job);
  }
}

}  // namespace hyperlz::detail
