#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/learn/detail/quantile_edges.hpp>
#include <numbers>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

enum class symbol_scheme : std::uint8_t {
  quantile,  ///< The number of edges at or below a value; the edges cut the training data into equal parts
  paper,     ///< Equal bins over the training range, as the letters from A, with a blank between instants
  median,    ///< 1 above the series' own median
  mean,      ///< 1 above its own mean
  sax,       ///< Equally likely bins of a normal distribution, after standardising the series
  ordinal,   ///< The order of a few values that are `delay` apart; of equal values the earlier is lower
};

struct symbolizer_options {
  symbol_scheme scheme = symbol_scheme::quantile;
  std::size_t bins = 10;
  std::size_t block = 1;         ///< Means of this many instants stand in for them; a short last block is kept
  std::uint8_t differences = 0;  ///< Then each value gives way to its change from the one before, this many times
  std::size_t order = 3;         ///< The values in an ordinal pattern
  std::size_t delay = 1;
  std::size_t points = 0;    ///< If not 0, a series is cut into this many equal blocks, of two instants or more
  std::size_t segments = 1;  ///< Each of this many stretches of a series has its own symbols, as far as 16 bits allow

  [[nodiscard]] std::size_t levels() const {
    if (scheme == symbol_scheme::median || scheme == symbol_scheme::mean) return 2;
    if (scheme != symbol_scheme::ordinal) return bins;
    std::size_t patterns = 1;
    for (std::size_t count = 2; count <= order; ++count) patterns *= count;
    return patterns;
  }

  void check(std::size_t channels) const {
    if (scheme > symbol_scheme::ordinal || bins < 2 || bins > (scheme == symbol_scheme::paper ? 26 : 65535) ||
        block == 0 || block > (1U << 30) || delay == 0 || delay > (1U << 20) || order < 2 || order > 8 ||
        points > (1U << 30) || segments == 0) {
      throw input_error{
          "bins must be from 2 to 65535 (26 for the paper's letters), the order from 2 to 8, "
          "and the block, delay and segments at least 1"};
    }
    if (scheme != symbol_scheme::paper && channels * levels() > 65536)
      throw limit_error{"channels times symbols a channel is past the limit of 65536"};
  }
};

namespace detail {

inline double normal_quantile(double share) {
  double value = 0;
  for (int step = 0; step < 50; ++step)
    value -= (std::erfc(-value / std::numbers::sqrt2) / 2 - share) * 2.5066282746310002 * std::exp(value * value / 2);
  return value;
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
    if (!std::isfinite(total)) throw input_error{"a series has a value that is missing or not finite"};
    values.push_back(total / static_cast<double>(end - begin));
  }
  for (std::uint8_t taken = 0; taken < options.differences && !values.empty(); ++taken) {
    std::adjacent_difference(values.begin(), values.end(), values.begin());
    values.erase(values.begin());
  }
  return values;
}

}  // namespace detail

/// Turns series into symbols, by what it learned from training data.
struct symbolizer {
  symbolizer_options options;
  std::vector<std::vector<double>> edges;  ///< By channel. For the paper's scheme, the least and greatest value.
  double weight = 1;                       ///< Of its view among others
  bool splits_ties = true;                 ///< A median that half of the values equal parts them from the larger rest

  [[nodiscard]] static symbolizer fit(std::span<const series> training, const symbolizer_options& options = {}) {
    return fit_views({training.begin(), training.end()}, options);
  }

  /// Of windows that overlap by more than half, it takes only as many as cover their recording.
  [[nodiscard]] static symbolizer fit(std::span<const shared_series> training, const symbolizer_options& options = {}) {
    std::vector<series_view> taken;
    for (std::size_t item = 0, last = 0; item < training.size(); ++item) {
      if (item != 0 && item + 1 < training.size() && training[item].overlap_with(training[last]) != 0 &&
          training[item + 1].overlap_with(training[last]) != 0 && training[item + 1].overlap_with(training[item]) != 0)
        continue;
      taken.emplace_back(training[last = item]);
    }
    return fit_views(taken, options);
  }

  /// One channel's symbols, from 0.
  [[nodiscard]] std::u16string channel(series_view signal, std::size_t number) const {
    check(signal);
    std::vector<double> values = detail::prepared_channel(signal, number, options);
    if (options.scheme == symbol_scheme::ordinal) return patterns(values);
    std::u16string symbols(values.size(), 0);
    if (values.empty()) return symbols;
    const auto write = [&](const auto& level_of) {
      std::ranges::transform(values, symbols.begin(),
                             [&](double value) { return static_cast<char16_t>(level_of(value)); });
    };
    const std::vector<double>& own = edges[number];
    if (options.scheme == symbol_scheme::paper) {
      const auto bins = static_cast<double>(options.bins);
      write([&](double value) {
        return own[1] > own[0] ? std::min(bins - 1, std::max(0.0, (value - own[0]) / (own[1] - own[0]) * bins)) : 0;
      });
    } else if (options.scheme == symbol_scheme::median || options.scheme == symbol_scheme::mean) {
      write([least_high = least_high_value(values)](double value) { return value >= least_high; });
    } else {
      if (options.scheme == symbol_scheme::sax) standardize(values);
      write([&](double value) {
        return own.size() > 32 ? std::ranges::upper_bound(own, value) - own.begin()
                               : std::ranges::count_if(own, [&](double edge) { return edge <= value; });
      });
    }
    return symbols;
  }

  /// All channels, interleaved. Each has its own alphabet, except in the paper's words.
  std::u16string operator()(series_view signal) const {
    const bool words = options.scheme == symbol_scheme::paper;
    const std::size_t stride = edges.size() + (words ? 1 : 0);
    const std::size_t alphabet_size = std::max<std::size_t>(1, edges.size() * options.levels());
    const std::size_t segments = words ? 1 : std::min(options.segments, 65536 / alphabet_size);
    std::u16string symbols;
    for (std::size_t number = 0; number < edges.size(); ++number) {
      const std::u16string own = channel(signal, number);
      const std::size_t base = words ? 'A' : number * options.levels();
      symbols.resize(own.size() * stride, u' ');
      for (std::size_t segment = 0, at = 0; segment < segments; ++segment) {
        for (; at * segments < (segment + 1) * own.size(); ++at)
          symbols[at * stride + number] = static_cast<char16_t>(segment * alphabet_size + base + own[at]);
      }
    }
    if (words && !symbols.empty()) symbols.pop_back();
    return symbols;
  }

 private:
  static symbolizer fit_views(const std::vector<series_view>& training, const symbolizer_options& options) {
    if (training.empty()) throw input_error{"there are no series to learn from"};
    symbolizer result{options, std::vector<std::vector<double>>(training.front().columns())};
    options.check(result.edges.size());
    for (const series_view signal : training) result.check(signal);
    for (std::size_t channel = 0; channel < result.edges.size(); ++channel)
      result.edges[channel] = find_edges(training, channel, options);
    return result;
  }

  void check(series_view signal) const {
    if (signal.columns() == edges.size()) return;
    throw input_error{"a series has " + std::to_string(signal.columns()) + " channels, but the training data had " +
                      std::to_string(edges.size())};
  }

  static std::vector<double> find_edges(std::span<const series_view> training, std::size_t number,
                                        const symbolizer_options& options) {
    std::vector<double> values;
    for (std::size_t edge = 1; edge < options.bins && options.scheme == symbol_scheme::sax; ++edge)
      values.push_back(detail::normal_quantile(static_cast<double>(edge) / static_cast<double>(options.bins)));
    if (options.scheme != symbol_scheme::quantile && options.scheme != symbol_scheme::paper) return values;
    for (const series_view signal : training) {
      const std::vector<double> more = detail::prepared_channel(signal, number, options);
      values.insert(values.end(), more.begin(), more.end());
    }
    if (values.empty()) values.push_back(0);
    if (options.scheme == symbol_scheme::paper) return {std::ranges::min(values), std::ranges::max(values)};
    return detail::quantile_edges(std::move(values), options.bins);
  }

  /// The least value that gets a 1 from the schemes `mean` and `median`.
  [[nodiscard]] double least_high_value(std::vector<double> values) const {
    if (options.scheme == symbol_scheme::mean) {
      return std::nextafter(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
                            HUGE_VAL);
    }
    detail::sort_around_edges(values, 2);
    const double median = detail::quantile_of_sorted(values, 0.5);
    const auto below = std::ranges::count_if(values, [&](double value) { return value < median; });
    const auto above = std::ranges::count_if(values, [&](double value) { return value > median; });
    const bool ties_go_high = splits_ties && below > above && 2 * (below + above) <= std::ssize(values);
    return ties_go_high ? median : std::nextafter(median, HUGE_VAL);
  }

  static void standardize(std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    for (double& value : values) value = squares > 0 ? (value - mean) / std::sqrt(squares / count) : 0;
  }

  /// Each pattern is numbered by its Lehmer code.
  [[nodiscard]] std::u16string patterns(const std::vector<double>& values) const {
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
};

/// Nine views of a series: its levels in 10 bins, and blocks of 2 and 3 instants as levels and as changes in 4 and
/// 10 bins.
inline std::vector<symbolizer_options> default_views() {
  std::vector<symbolizer_options> views{{.bins = 10}};
  for (const std::size_t block : {2U, 3U}) {
    for (const std::uint8_t differences : {std::uint8_t{0}, std::uint8_t{1}}) {
      for (const std::size_t bins : {4U, 10U})
        views.push_back({.bins = bins, .block = block, .differences = differences});
    }
  }
  return views;
}

/// Nineteen views, for a learner that weighs them: fine ones for texture, and coarse ones, in which each quarter of a
/// series has its own symbols, for shape.
inline std::vector<symbolizer_options> classifier_views() {
  std::vector<symbolizer_options> views{{.bins = 4, .differences = 1}};
  for (const std::size_t block : {2U, 4U}) {
    for (const std::size_t bins : {4U, 10U})
      views.insert(views.end(), {{.bins = bins, .block = block}, {.bins = bins, .block = block, .differences = 1}});
    views.push_back({.bins = 6, .block = block, .differences = 2});
  }
  for (const auto& [block, points] : {std::pair{8U, 0U}, {1, 12}, {1, 32}}) {
    views.push_back({.bins = 10, .block = block, .points = points, .segments = 4});
    views.push_back({.bins = 6, .block = block, .differences = 1, .points = points, .segments = 4});
  }
  views.push_back({.scheme = symbol_scheme::sax, .bins = 8, .block = 4, .segments = 4});
  views.push_back({.scheme = symbol_scheme::sax, .bins = 8, .points = 32, .segments = 4});
  return views;
}

}  // namespace hyperlz
