#pragma once

#include <cmath>
#include <hyperlz/hyperlz.hpp>
#include <hyperlz/learn/measurer_on.hpp>
#include <string>

#include "harness.hpp"

namespace hyperlz::bench {

/// Times `call(input)` on `make(size)` and on ten times that size. Making the input does not count.
template <std::invocable<std::size_t> Make, class Call>
void add_call(const std::string& name, std::size_t size, const Make& make, const Call& call) {
  for (const std::size_t scaled : {size, 10 * size}) {
    add(name + "/" + std::to_string(scaled), [=](benchmark::State& state) {
      const auto made = make(scaled);
      for ([[maybe_unused]] auto iteration : state) call(made);
    });
  }
}

/// Protein-like items of log-normal length, in four classes that favour different letters.
inline dataset proteins(std::size_t count) {
  random_bits random{count};
  std::lognormal_distribution<double> length{5.5, 0.6};
  std::geometric_distribution<std::size_t> letter{0.12};
  dataset items;
  for (std::size_t item = 0; item < count; ++item) {
    std::string text(static_cast<std::size_t>(length(random)), '\0');
    for (char& symbol : text) symbol = static_cast<char>('A' + (letter(random) + item % 4) % 20);
    items.add(std::move(text), std::to_string(item), std::to_string(item % 4));
  }
  return items;
}

/// Fifty Gaussian groups. The first rows can serve as centres.
template <std::floating_point Real, std::size_t Dimensions>
matrix<Real> grouped_points(std::size_t count) {
  constexpr std::size_t groups = 50;
  random_bits random{count};
  std::normal_distribution<Real> noise;
  matrix<Real> points{count, Dimensions};
  for (std::size_t point = 0; point < count; ++point) {
    const std::size_t group = random() % groups;
    for (std::size_t at = 0; at < Dimensions; ++at)
      points(point, at) = point < groups ? 3 * noise(random) : points(group, at) + noise(random);
  }
  return points;
}

/// The calls that take any executor.
template <executor Executor>
void add_executor_calls(const std::string& where, Executor& exec) {
  const auto on_items = [&](const std::string& name, std::size_t size, const auto& call) {
    add_call(where + "/" + name, size, proteins, [call](const dataset& items) { return call(items.sequences); });
  };
  on_items("complexity", 10'000, [&](const sequences& items) { return complexity(exec, items); });
  on_items("distance_matrix", 500, [&](const sequences& items) { return distance_matrix(exec, items); });
  on_items("one_row", 10'000,
           [&](const sequences& items) { return distance_matrix(exec, sequences{items.front()}, items); });
  on_items("distance_blocks", 500, [&](const sequences& items) {
    distance_blocks(exec, items, block_sink<float>{.take = [](const tile&, matrix_view<const float>) {}});
  });
  on_items("pair_counts", 500, [&](const sequences& items) { return pair_counts(exec, items); });
  on_items("nearest_neighbors", 500, [&](const sequences& items) { return nearest_neighbors(exec, items, 10); });

  const hscm method{{.clusters = 50}};
  const auto first_rows = [](const matrix<double>& points) { return points.view().block(0, 0, 50, points.columns()); };
  const auto on_points = [&](const std::string& shape, std::size_t size, const auto& make) {
    add_call(where + "/fit" + shape, size, make,
             [=, &exec](const matrix<double>& points) { return method.fit(exec, points.view()); });
    add_call(where + "/predict" + shape, size, make, [=, &exec](const matrix<double>& points) {
      return method.predict(exec, first_rows(points), points.view());
    });
    add_call(where + "/transform" + shape, size, make, [=, &exec](const matrix<double>& points) {
      return method.transform(exec, first_rows(points), points.view());
    });
  };
  on_points("_3d", 100'000, grouped_points<double, 3>);
  on_points("_20d", 20'000, grouped_points<double, 20>);
  on_points("_1000d", 2'000, grouped_points<double, 1000>);
}

}  // namespace hyperlz::bench
