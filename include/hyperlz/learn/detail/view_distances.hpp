#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <hyperlz/learn/encoder.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <variant>
#include <vector>

// Distances between encoded items, over all of their views.
namespace hyperlz::detail {

/// Calls `visit(rows)` with as many rows at a time as keep a matrix of `columns` small.
template <std::invocable<std::span<const std::size_t>> Visit>
void in_blocks(std::size_t rows, std::size_t columns, const Visit& visit) {
  const std::size_t block = std::max<std::size_t>(128, (std::size_t{1} << 25) / columns);
  for (std::size_t first = 0; first < rows; first += block) visit(indexes(first, std::min(rows, first + block)));
}

inline matrix<float> submatrix(const matrix<float>& whole, std::span<const std::size_t> rows,
                               std::span<const std::size_t> columns) {
  auto part = matrix<float>::for_overwrite(rows.size(), columns.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::transform(columns, part.row(row).begin(),
                           [&](std::size_t column) { return whole(rows[row], column); });
  }
  return part;
}

struct chosen_items {
  const encoded_items* items;
  std::span<const std::size_t> chosen;
};

inline std::size_t symbols_in(const sequence_list& list) {
  std::size_t total = 0;
  std::visit(
      [&](const auto& items) {
        for (const auto item : items) total += item.size();
      },
      list);
  return total;
}

/// Calls `take(view, distances)` for each view in order.
template <std::invocable<std::size_t, matrix<float>&> Take>
void measure_views(const measurer& measure, chosen_items rows, chosen_items columns, const any_distance& formula,
                   const Take& take) {
  if (saturates(formula.name().value_or(distance_name::lzd)))
    throw input_error{"divergence is infinite for unrelated items, so classifiers and embeddings cannot use it"};
  // A view with less work than this would leave most of the cores, or of a GPU, idle.
  constexpr std::size_t most_steps_alone = std::size_t{1} << 27;
  constexpr std::size_t most_symbols_alone = std::size_t{1} << 19;
  constexpr std::size_t most_pairs_held = std::size_t{1} << 23;
  const bool is_square = rows.items == columns.items && std::ranges::equal(rows.chosen, columns.chosen);
  const auto fill = [&](const measurer::filler& filler, std::size_t view) {
    auto part = matrix<float>::for_overwrite(rows.chosen.size(), columns.chosen.size());
    const sequence_list others = columns.items->view(view, columns.chosen);
    filler(rows.items->view(view, rows.chosen), is_square ? nullptr : &others, formula, part.view());
    return part;
  };
  const auto is_small = [&](std::size_t view) {
    const std::size_t down = symbols_in(rows.items->view(view, rows.chosen));
    const std::size_t across = symbols_in(columns.items->view(view, columns.chosen));
    return down + across <= most_symbols_alone && across * rows.chosen.size() <= most_steps_alone;
  };
  const std::size_t views = columns.items->views();
  const std::size_t held = measure.fill_alone && measure.host.lanes() > 1
                               ? most_pairs_held / (rows.chosen.size() * columns.chosen.size() + 1)
                               : 0;
  const std::size_t at_once = std::min(held, views) >= std::min<std::size_t>(measure.host.lanes(), 8) ? held : 1;
  for (std::size_t first = 0; first < views; first += at_once) {
    std::vector<matrix<float>> parts(std::min(at_once, views - first));
    measure.host.run(at_once > 1 ? parts.size() : 0, [&](std::size_t at, std::size_t /*lane*/) {
      if (is_small(first + at)) parts[at] = fill(measure.fill_alone, first + at);
    });
    for (std::size_t at = 0; at < parts.size(); ++at) {
      if (parts[at].rows() == 0) parts[at] = fill(measure.fill, first + at);
      take(first + at, parts[at]);
    }
  }
}

inline void add_weighted(matrix<float>& total, const matrix<float>& part, double weight) {
  std::ranges::transform(total.values(), part.values(), total.values().begin(),
                         [factor = static_cast<float>(weight)](float sum, float more) { return sum + factor * more; });
}

/// The mean over the views, by the columns' weights.
inline matrix<float> mean_distances(const measurer& measure, chosen_items rows, chosen_items columns,
                                    const any_distance& formula) {
  const std::vector<double>& weights = columns.items->weights;
  matrix<float> total{weights.size() > 1 ? rows.chosen.size() : 0, columns.chosen.size()};
  measure_views(measure, rows, columns, formula, [&](std::size_t view, matrix<float>& part) {
    weights.size() > 1 ? add_weighted(total, part, weights[view]) : std::swap(total, part);
  });
  const auto all = static_cast<float>(std::accumulate(weights.begin(), weights.end(), 0.0));
  for (float& value : total.values().first(weights.size() > 1 ? total.values().size() : 0)) value /= all;
  return total;
}

}  // namespace hyperlz::detail
