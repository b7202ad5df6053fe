#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/series.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

// What is done to one channel's values on their way to symbols.
namespace hyperlz::detail {

inline double normal_quantile(double share) {
  double value = 0;
  for (int step = 0; step < 50; ++step)
    value -= (std::erfc(-value / std::numbers::sqrt2) / 2 - share) * 2.5066282746310002 * std::exp(value * value / 2);
  return value;
}

inline void require_finite(double value) {
  if (!std::isfinite(value)) throw input_error{"a series has a value that is NaN or infinite"};
}

inline std::vector<double> prepared_channel(series_view signal, std::size_t channel,
                                            const symbolizer_options& options) {
  std::vector<double> values;
  const std::size_t rows = signal.rows();
  const std::size_t blocks =
      options.points != 0 ? std::min(options.points, (rows + 1) / 2) : divide_up(rows, options.block);
  values.reserve(blocks);
  for (std::size_t begin = 0, end = 0; begin < rows; begin = end) {
    end = options.points != 0 ? (values.size() + 1) * rows / blocks : std::min(rows, begin + options.block);
    double total = 0;
    for (std::size_t row = begin; row < end; ++row) total += signal(row, channel);
    require_finite(total);
    values.push_back(total / static_cast<double>(end - begin));
  }
  for (std::uint8_t taken = 0; taken < options.differences && !values.empty(); ++taken) {
    std::adjacent_difference(values.begin(), values.end(), values.begin());
    values.erase(values.begin());
  }
  return values;
}

inline void standardize(std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  for (double& value : values) value = squares > 0 ? (value - mean) / std::sqrt(squares / count) : 0;
}

/// Each pattern is numbered by its Lehmer code.
inline std::u16string ordinal_patterns(const std::vector<double>& values, const symbolizer_options& options) {
  std::u16string symbols;
  for (std::size_t first = 0; first + (options.order - 1) * options.delay < values.size(); ++first) {
    std::size_t code = 0;
    for (std::size_t at = 0; at < options.order; ++at) {
      code *= options.order - at;
      for (std::size_t later = at + 1; later < options.order; ++later)
        code += values[first + later * options.delay] < values[first + at * options.delay] ? 1U : 0U;
    }
    symbols += static_cast<char16_t>(code);
  }
  return symbols;
}

}  // namespace hyperlz::detail
