#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/io/detail/number_rows.hpp>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Tells measurements from clocks and codes by their values. All files vote, so that they keep the same columns.
namespace hyperlz::detail {

enum class row_meaning : bool { instant, point };

/// How a column moves from row to row.
struct column_steps {
  std::size_t values = 0;
  std::size_t rises = 0;
  std::size_t falls = 0;
  std::size_t ones = 0;  ///< Rises by exactly 1
  std::size_t even = 0;  ///< Rises that are about as large as the one before
  double least = HUGE_VAL;
  double last = 0;
  double last_step = 0;

  void add(double value) {
    if (std::isnan(value)) return;
    const double step = values++ == 0 ? 0 : value - last;
    rises += step > 0 ? 1U : 0U;
    falls += step < 0 ? 1U : 0U;
    ones += step == 1 ? 1U : 0U;
    even += step > 0 && std::abs(step - last_step) <= step / 2 ? 1U : 0U;
    least = std::min(least, value);
    last = value;
    last_step = step;
  }

  /// Whether `count` is this share of the steps at least, and there are enough of them to tell.
  [[nodiscard]] bool covers(std::size_t count, double share) const {
    return values >= 10 && static_cast<double>(count) >= share * static_cast<double>(values - 1);
  }

  /// A clock may start again with each recording, and one that is named so may run backwards or stand still.
  [[nodiscard]] bool is_clock(bool has_time_name, bool is_first) const {
    constexpr double epoch_seconds = 1e9;
    if (has_time_name && 10 * std::min(rises, falls) < values && 3 * std::min(rises, falls) <= std::max(rises, falls))
      return true;
    return (least > epoch_seconds && covers(values - 1 - falls, 0.9)) || (is_first && covers(rises, 0.9)) ||
           (covers(rises, 0.99) && covers(even, 0.9));
  }
};

class measurement_vote {
 public:
  explicit measurement_vote(row_meaning meaning) : meaning_{meaning} {}

  /// `part_of_row` numbers each row's recording or class, from 0.
  void add(const number_rows& rows, std::span<const std::uint32_t> part_of_row) {
    const std::size_t columns = rows.values.columns();
    const std::size_t parts = part_of_row.empty() ? 0 : std::ranges::max(part_of_row) + std::size_t{1};
    // In parts of a few rows, a measurement may well be constant.
    const bool tells = 5 * parts <= part_of_row.size();
    std::vector<column_steps> steps(columns);
    matrix<double> constants{tells ? parts : 0, columns, NAN};
    for (std::size_t row = 0; row < rows.values.rows(); ++row) {
      for (std::size_t at = 0; at < columns; ++at) {
        const double value = rows.values(row, at);
        steps[at].add(value);
        if (constants.rows() == 0 || std::isnan(value)) continue;
        double& constant = constants(part_of_row[row], at);
        constant = std::isnan(constant) || constant == value ? value : HUGE_VAL;
      }
    }
    bool is_first = true;
    for (std::size_t at = 0; at < columns; ++at) {
      evidence& seen = columns_[lower_case(rows.column_name(at))];
      seen.rows += rows.values.rows();
      seen.values += steps[at].values;
      const bool counts = meaning_ == row_meaning::point
                              ? steps[at].covers(steps[at].ones, 0.9)
                              : steps[at].is_clock(is_time_name(rows.column_name(at)), is_first);
      seen.counting_rows += counts ? rows.values.rows() : 0;
      std::size_t varying = 0;
      for (std::size_t part = 0; part < constants.rows(); ++part)
        varying += seen.add_part(constants(part, at)) ? 0U : 1U;
      is_first = is_first && tells && varying == 0 && parts != 0;
    }
  }

  /// Leaves out what is no measurement. The last column that remains stays, unless its name confirms it as a clock.
  /// Next to `wanted` channels of earlier items, only the clocks that are too many go.
  void apply(number_rows& rows, note_list& notes, std::optional<std::size_t> wanted) const {
    std::vector<std::size_t> kept(rows.values.columns());
    std::iota(kept.begin(), kept.end(), 0);
    std::map<std::string_view, std::vector<std::string>> left_out;
    std::size_t left = kept.size();
    for (const bool are_times : {true, false}) {
      std::erase_if(kept, [&, this](std::size_t at) {
        const std::string name = rows.column_name(at);
        const std::string_view cause = cause_to_leave(columns_.at(lower_case(name)), wanted.has_value());
        const bool is_time = meaning_ == row_meaning::instant && is_time_name(name);
        if (cause.empty() || is_time != are_times || left <= wanted.value_or(is_time ? 0 : 1)) return false;
        left_out[cause].push_back(name);
        --left;
        return true;
      });
    }
    if (kept.empty()) throw input_error{rows.file + ": the only numbers are times; --columns takes them all the same"};
    for (const auto& [cause, names] : left_out)
      notes.add(rows.file, "not using " + listed(names) + " (" + std::string{cause} + ")");
    rows.keep_columns(kept);
  }

 private:
  struct evidence {
    std::size_t rows = 0;
    std::size_t values = 0;
    std::size_t counting_rows = 0;
    std::size_t parts = 0;
    std::size_t constant_parts = 0;
    double first_constant = 0;
    bool constants_differ = false;

    /// Takes a part's only value, or infinity, and says if it is the former.
    bool add_part(double constant) {
      ++parts;
      if (!std::isfinite(constant)) return false;
      if (constant_parts++ == 0) first_constant = constant;
      constants_differ |= constant != first_constant;
      return true;
    }
  };

  [[nodiscard]] std::string_view cause_to_leave(const evidence& seen, bool only_clocks) const {
    const bool are_points = meaning_ == row_meaning::point;
    if (2 * seen.counting_rows > seen.rows) return are_points ? "it counts the rows" : "a time or an index";
    if (seen.values == 0) return "empty";
    if (only_clocks) return {};
    if (10 * seen.values < seen.rows) return "nearly empty";
    if (!seen.constants_differ || 10 * seen.constant_parts < 9 * seen.parts) return {};
    return are_points ? "constant in each class" : "constant in each recording";
  }

  row_meaning meaning_;
  std::map<std::string, evidence> columns_;
};

}  // namespace hyperlz::detail
