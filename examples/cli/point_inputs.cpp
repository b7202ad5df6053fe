#include "point_inputs.hpp"

#include <algorithm>
#include <utility>
#include <variant>

namespace hyperlz::cli {
namespace {

matrix<double> as_doubles(const io::point_set& set) {
  return std::visit(
      [](const auto& values) {
        auto copy = matrix<double>::for_overwrite(values.rows(), values.columns());
        std::ranges::copy(values.values(), copy.values().begin());
        return copy;
      },
      set.points);
}

}  // namespace

std::vector<std::string> numbered_axes(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t at = 0; at < count; ++at) names[at] = "x" + std::to_string(at + 1);
  return names;
}

point_inputs::point_inputs(session& run) {
  const settings& options = run.options;
  const std::filesystem::path path = run.list(options.inputs).front().path;
  mapped_ = io::map_points(path, options.reading);
  if (mapped_) {
    points = std::visit([](auto view) { return point_view{view}; }, mapped_->points);
    set.labels = std::move(mapped_->labels);
    set.notes = std::move(mapped_->notes);
  } else {
    set = io::read_points(path, options.reading);
    points = std::visit([](const auto& values) { return point_view{values.view()}; }, set.points);
    run.reserve(std::visit([](const auto& values) { return values.values().size_bytes(); }, set.points), "the points");
  }
  for (const std::string& note : set.notes) say(options, note);
  if (!options.weights.empty()) read_weights(run);
  for (const std::filesystem::path& given : {options.init, options.assign_to}) {
    if (!given.empty()) read_centers(run, given);
  }
}

void point_inputs::read_weights(const session& run) {
  const std::filesystem::path& path = run.options.weights;
  weights = as_doubles(io::read_points(run.list({path}).front().path));
  const std::size_t size = runtime::shape_of(points).first;
  if (weights.columns() != 1 || weights.rows() != size) {
    throw input_error{path.string() + " has " + counted(weights.rows(), "row") + " of " +
                      counted(weights.columns(), "number") + ", and needs one weight for each of " +
                      counted(size, "point")};
  }
  if (const auto least = std::ranges::min_element(weights.values()); *least < 0)
    throw input_error{path.string() + ": weight " + std::to_string(least - weights.values().begin() + 1) +
                      " is negative"};
}

void point_inputs::read_centers(const session& run, const std::filesystem::path& path) {
  const io::point_set given = io::read_points(run.list({path}).front().path);
  centers = as_doubles(given);
  const std::size_t dimensions = runtime::shape_of(points).second;
  if (centers.columns() != dimensions)
    throw input_error{path.string() + " has " + counted(centers.columns(), "dimension") + ", and the points have " +
                      std::to_string(dimensions)};
  if (run.options.k.value_or(centers.rows()) != centers.rows())
    throw input_error{path.string() + " has " + counted(centers.rows(), "center") +
                      ", which is not the number that -k gives"};
  if (given.columns.empty() || set.columns.empty() || given.columns == set.columns ||
      given.columns == numbered_axes(dimensions))
    return;

  // Columns that both files name go by their names, in any order and letter case.
  const matrix<double> unordered = centers;
  std::vector<std::string> left = given.columns;
  for (std::string& name : left) name = detail::lower_case(name);
  for (std::size_t at = 0; at < dimensions; ++at) {
    const auto found = std::ranges::find(left, detail::lower_case(set.columns[at]));
    if (found == left.end())
      throw input_error{path.string() + " has no column " + detail::in_quotes(set.columns[at]) +
                        ", which the points have"};
    *found = "\n";
    for (std::size_t row = 0; row < centers.rows(); ++row)
      centers(row, at) = unordered(row, static_cast<std::size_t>(found - left.begin()));
  }
}

}  // namespace hyperlz::cli
