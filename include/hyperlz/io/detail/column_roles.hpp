#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <hyperlz/io/detail/column_names.hpp>
#include <hyperlz/io/detail/file_job.hpp>
#include <hyperlz/io/table.hpp>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

namespace hyperlz::detail {

/// The columns that the options name, or that an earlier table decides.
struct named_columns {
  std::optional<std::size_t> label;
  std::optional<std::size_t> group;
  std::vector<std::size_t> values;  ///< Empty if none is named

  /// Without `has_label`, numbers count as if the label's column were still there.
  named_columns(const file_job& job, std::vector<std::string> names, bool has_header, const std::string& label_name,
                bool has_label) {
    const io::read_options& options = *job.options;
    const auto require = [&](std::string_view wanted) {
      return require_column(find_column(names, wanted), job.path(), names, wanted);
    };
    if (!has_label && !has_header) names = numbered_columns(names.size() + 1);
    if (!label_name.empty() && (has_label || !has_header))
      label = options.label_is_optional ? find_column(names, label_name) : require(label_name);
    if (!options.group.empty())
      group = options.label_is_optional ? find_column(names, options.group) : require(options.group);
    for (const std::string& wanted : options.columns) {
      const std::size_t dash = find_column(names, wanted) ? std::string::npos : wanted.find('-', 1);
      const std::size_t first = require(wanted.substr(0, dash));
      const std::size_t last = dash == std::string::npos ? first : require(wanted.substr(dash + 1));
      if (last < first) throw input_error{"the range of columns " + in_quotes(wanted) + " runs backwards"};
      for (std::size_t column = first; column <= last; ++column) values.push_back(column);
    }
    if (std::ranges::any_of(values, [this](std::size_t column) { return column == label || column == group; }))
      throw input_error{job.path() + ": the column of labels or of groups cannot also hold values"};
    if (values.empty() && job.earlier->items != nullptr) follow(job, names, has_header);
    if (has_label || has_header) return;
    for (std::size_t& column : values) column -= column > label.value_or(column) ? 1U : 0U;
    if (group > label && label) --*group;
    label.reset();
  }

 private:
  void follow(const file_job& job, std::span<const std::string> names, bool has_header) {
    const dataset& earlier = *job.earlier->items;
    if (has_header && !earlier.channels.empty()) {
      values = require_names(job.path(), names, earlier.channels);
      if (label && std::ranges::count(values, *label) != 0) label.reset();
    } else if (names.size() == earlier.table.width && !is_index_name(names.front())) {
      values.assign(earlier.table.columns.begin(), earlier.table.columns.end());
    }
  }
};

/// Whether a column has a fraction that is none of the earlier classes. `cell_of(row, column)` gives a cell's text.
template <std::invocable<std::size_t, std::size_t> CellOf>
bool has_fractions(const file_job& job, std::size_t rows, std::size_t column, const CellOf& cell_of) {
  for (std::size_t row = 0; row < rows; ++row) {
    if (is_fraction(cell_of(row, column)) && !job.earlier->classes.contains(cell_of(row, column))) return true;
  }
  return false;
}

/// Whether new rows have the column of labels that the earlier ones had: by its name, by what it holds beside its
/// neighbor, or by the rows' width.
template <std::invocable<std::size_t, std::size_t> CellOf>
bool has_label_column(const file_job& job, std::span<const std::string> names, const std::string& label_name,
                      std::size_t rows, bool has_equal_rows, const CellOf& cell_of) {
  if (!job.options->label_is_optional || label_name.empty() || job.earlier->items == nullptr) return true;
  const auto column = find_column(names, label_name);
  if (!column) return false;
  if (!is_number(names[*column]) && find_name(names, label_name)) return true;
  if (has_fractions(job, rows, *column, cell_of)) return false;
  const table_place& earlier = job.earlier->items->table;
  const bool are_rows_series = earlier.is_by_row || (earlier.width == 0 && *column == 0);
  if (are_rows_series && names.size() > 1 && has_fractions(job, rows, *column == 0 ? 1 : *column - 1, cell_of))
    return true;
  if (has_equal_rows && (names.size() == earlier.width || names.size() + 1 == earlier.width))
    return names.size() == earlier.width;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::string cell = plain_label(cell_of(row, *column));
    if (is_number(cell) && !job.earlier->classes.contains(cell)) return false;
  }
  return true;
}

/// What each column of a table is for.
class column_roles : public named_columns {
 public:
  std::vector<std::size_t> identifiers;  ///< The columns that are neither named nor measurements, as are the next
  std::vector<std::size_t> texts;
  std::vector<std::size_t> others;  ///< Of measurements, when the named columns are only some of them
  bool are_values_named = false;

  column_roles(const io::table& file, const file_job& job, const std::string& label_name)
      : column_roles{file, job, label_name, names_of(file)} {}

  /// A column whose cells tell the rows apart.
  [[nodiscard]] std::optional<std::size_t> row_names() const {
    std::vector<std::size_t> candidates = texts;
    candidates.insert(candidates.end(), identifiers.begin(), identifiers.end());
    std::ranges::sort(candidates);
    for (const std::size_t column : candidates) {
      if (distinct(column) == file_->rows() || lower_case(file_->column_name(column)) == "name") return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> subjects() const { return identifier_with(is_subject_name); }

  /// Makes the one column of texts the only value, if the table holds texts and no series.
  bool choose_texts(const file_job& job) {
    if (are_values_named)
      return values.size() == 1 && !file_->is_numeric(values.front()) && distinct(values.front()) > 0 &&
             job.options->window == 0;
    std::vector<std::size_t> rest = values;
    rest.insert(rest.end(), texts.begin(), texts.end());
    const auto classes = label ? std::nullopt : identifier_with(is_class_name);
    const bool lacks_label = !label && !classes && rest.size() == 2;
    if (texts.empty() || job.options->window != 0 || (rest.size() != 1 && !lacks_label)) return false;
    const std::size_t text = std::ranges::max(texts, {}, [this](std::size_t column) { return distinct(column); });
    if (!values.empty() && !is_prose(text)) return false;
    if (lacks_label) label = rest[0] == text ? rest[1] : rest[0];
    if (classes) std::erase(identifiers, *(label = classes));
    values = {text};
    std::erase_if(texts, [&, this](std::size_t column) { return column == text || column == label; });
    return true;
  }

  /// An empty cell is an error, if `noun` says what it should be.
  [[nodiscard]] std::vector<std::string> cells_of(std::optional<std::size_t> column, const std::string& noun) const {
    std::vector<std::string> cells(column ? file_->rows() : 0);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      cells[row] = plain_label(file_->cell(row, *column));
      if (cells[row].empty() && !noun.empty()) throw input_error{file_->where(row) + ": the " + noun + " is empty"};
    }
    return cells;
  }

  [[nodiscard]] std::vector<std::string> names_of(std::span<const std::size_t> columns) const {
    std::vector<std::string> names;
    for (const std::size_t column : columns) names.push_back(file_->column_name(column));
    return names;
  }

  /// New items need no labels.
  [[nodiscard]] std::vector<std::string> labels(const file_job& job) const {
    return cells_of(label, job.options->label_is_optional ? "" : "label");
  }

  /// Says what is left out, unless the user has named the columns.
  void report(file_job& job) const {
    const auto leave_out = [&, this](std::span<const std::size_t> columns, const char* why) {
      if (!columns.empty() && job.options->columns.empty())
        job.notes.add(job.path(), "not using " + listed(names_of(columns)) + why);
    };
    leave_out(texts, " (text)");
    leave_out(identifiers, " (an identifier)");
    leave_out(others, " (not used for the other items)");
  }

 private:
  column_roles(const io::table& file, const file_job& job, const std::string& label_name,
               const std::vector<std::string>& names)
      : named_columns{job, names, file.has_header(), label_name,
                      has_label_column(job, names, label_name, file.rows(), file.has_equal_rows(),
                                       [&](std::size_t row, std::size_t column) { return file.cell(row, column); })},
        are_values_named{!values.empty()},
        file_{&file} {
    std::vector<bool> is_taken(names.size());
    for (const std::size_t column : values) is_taken[column] = true;
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (is_taken[column] || column == label || column == group) continue;
      const bool is_text = !file.is_numeric(column) && !all_cells(column, is_missing);
      if (file.has_header() && is_identifier(column, names[column])) {
        identifiers.push_back(column);
      } else if (is_text || file.is_numeric(column) || !all_cells(column, &std::string_view::empty)) {
        (is_text ? texts : are_values_named ? others : values).push_back(column);
      }
    }
    if (values.empty() && texts.empty() && !identifiers.empty()) {
      (file.is_numeric(identifiers.back()) ? values : texts).push_back(identifiers.back());
      identifiers.pop_back();
    }
  }

  static std::vector<std::string> names_of(const io::table& file) {
    std::vector<std::string> names(file.columns());
    for (std::size_t column = 0; column < names.size(); ++column) names[column] = file.column_name(column);
    return names;
  }

  template <class Predicate>
  [[nodiscard]] bool all_cells(std::size_t column, const Predicate& holds) const {
    for (std::size_t row = 0; row < file_->rows(); ++row) {
      if (!std::invoke(holds, file_->cell(row, column))) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> identifier_with(bool (*has_name)(std::string_view)) const {
    const auto found = std::ranges::find_if(
        identifiers, [&, this](std::size_t column) { return has_name(file_->column_name(column)); });
    return found != identifiers.end() ? std::optional{*found} : std::nullopt;
  }

  [[nodiscard]] bool is_identifier(std::size_t column, const std::string& name) const {
    if (is_index_name(name)) return true;
    if (!(is_identifier_name(name) || may_be_identifier_name(name)) || !all_cells(column, std::not_fn(is_fraction)))
      return false;
    if (is_identifier_name(name) || !file_->is_numeric(column)) return true;
    std::size_t runs = 1;
    for (std::size_t row = 1; row < file_->rows(); ++row)
      runs += file_->cell(row, column) != file_->cell(row - 1, column) ? 1U : 0U;
    return 8 * runs <= file_->rows() || distinct(column) == file_->rows();
  }

  [[nodiscard]] std::size_t distinct(std::size_t column) const {
    std::unordered_set<std::string_view> seen;
    for (std::size_t row = 0; row < file_->rows(); ++row) seen.insert(file_->cell(row, column));
    return seen.size() - seen.count("");
  }

  /// Unlike times and the names of states, texts are mostly letters, mostly differ, and are not short.
  [[nodiscard]] bool is_prose(std::size_t column) const {
    std::size_t length = 0;
    std::size_t digits = 0;
    for (std::size_t row = 0; row < file_->rows(); ++row) {
      length += file_->cell(row, column).size();
      digits += static_cast<std::size_t>(std::ranges::count_if(file_->cell(row, column), is_digit));
    }
    return length >= 10 * file_->rows() && 4 * digits < length && 2 * distinct(column) > file_->rows();
  }

  const io::table* file_;
};

/// Opens a table with all that is known about its header.
inline io::table open_table(io::input_file file, file_job& job, bool is_ragged) {
  const io::read_options& options = *job.options;
  io::table_options known{options.separator, options.has_header, is_ragged, options.columns};
  for (const std::string& name : {options.label, options.group}) {
    if (!name.empty() && name != "last") known.names.push_back(name);
  }
  if (const dataset* earlier = job.earlier->items; earlier != nullptr && !earlier->channels.empty()) {
    known.names.push_back(earlier->channels.front());
    if (!known.has_header && std::ranges::all_of(earlier->channels, is_number)) known.has_header = true;
  }
  io::table cells{std::move(file), known};
  job.notes.add(cells.notes());
  return cells;
}

}  // namespace hyperlz::detail
