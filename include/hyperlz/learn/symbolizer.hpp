#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/select.hpp>
#include <numbers>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {

enum class symbol_scheme : std::uint8_t {
  quantile,  ///< The number of edges at or below a value; the edges are quantiles of the training data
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

/// NumPy's linear rule.
inline double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double low = sorted[below];
  const double high = sorted[std::min(below + 1, sorted.size() - 1)];
  const double part = place - static_cast<double>(below);
  return part < 0.5 ? low + (high - low) * part : high - (high - low) * (1 - part);
}

inline double normal_quantile(double share) {
  double value = 0;
  for (int step = 0; step < 50; ++step)
    value -= (std::erfc(-value / std::numbers::sqrt2) / 2 - share) * 2.5066282746310002 * std::exp(value * value / 2);
  return value;
}

inline std::vector<double> prepared_channel(const series& signal, std::size_t channel,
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

  [[nodiscard]] static symbolizer fit(std::span<const series> training, const symbolizer_options& options = {}) {
    if (training.empty()) throw input_error{"there are no series to learn from"};
    symbolizer result{options, std::vector<std::vector<double>>(training.front().columns())};
    options.check(result.edges.size());
    for (const series& signal : training) result.check(signal);
    for (std::size_t channel = 0; channel < result.edges.size(); ++channel)
      result.edges[channel] = find_edges(training, channel, options);
    return result;
  }

  /// One channel's symbols, from 0.
  [[nodiscard]] std::u16string channel(const series& signal, std::size_t number) const {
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
      write([middle = middle_of(values)](double value) { return value > middle; });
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
  std::u16string operator()(const series& signal) const {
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
  void check(const series& signal) const {
    if (signal.columns() == edges.size()) return;
    throw input_error{"a series has " + std::to_string(signal.columns()) + " channels, but the training data had " +
                      std::to_string(edges.size())};
  }

  static std::vector<double> find_edges(std::span<const series> training, std::size_t number,
                                        const symbolizer_options& options) {
    const bool is_learned = options.scheme == symbol_scheme::quantile || options.scheme == symbol_scheme::paper;
    if (!is_learned && options.scheme != symbol_scheme::sax) return {};
    std::vector<double> values;
    for (const series& signal : is_learned ? training : training.first(0)) {
      const std::vector<double> more = detail::prepared_channel(signal, number, options);
      values.insert(values.end(), more.begin(), more.end());
    }
    if (values.empty()) values.push_back(0);
    if (options.scheme == symbol_scheme::paper) return {std::ranges::min(values), std::ranges::max(values)};
    if (is_learned) sort_around_edges(values, options.bins);
    std::vector<double> found(options.bins - 1);
    for (std::size_t edge = 0; edge < found.size(); ++edge) {
      const double share = static_cast<double>(edge + 1) / static_cast<double>(options.bins);
      found[edge] = is_learned ? detail::quantile_of_sorted(values, share) : detail::normal_quantile(share);
    }
    return found;
  }

  /// Puts in their sorted places only the values that the quantiles read, which is several times quicker.
  static void sort_around_edges(std::vector<double>& values, std::size_t bins) {
    detail::buffer<double> spare(values.size());
    const double spacing = static_cast<double>(values.size() - 1) / static_cast<double>(bins);
    for (std::vector<std::pair<std::size_t, std::size_t>> parts{{0, values.size()}}; !parts.empty();) {
      const auto [begin, end] = parts.back();
      parts.pop_back();
      const double next_edge = std::max(1.0, std::ceil((static_cast<double>(begin) - 2) / spacing));
      if (end - begin < 2 || next_edge * spacing > static_cast<double>(end) + 1) continue;
      const std::span<double> part = std::span{values}.subspan(begin, end - begin);
      if (part.size() <= 32) {
        std::ranges::sort(part);
        continue;
      }
      const double pivot = part[(begin * 2654435761U + end * 40503U) % part.size()];
      const item_range equal = detail::split_at(part, pivot, spare.data(), [](double value) { return value; });
      parts.insert(parts.end(), {{begin, begin + equal.begin}, {begin + equal.end, end}});
    }
  }

  [[nodiscard]] double middle_of(std::vector<double> values) const {
    if (options.scheme == symbol_scheme::mean)
      return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    sort_around_edges(values, 2);
    return detail::quantile_of_sorted(values, 0.5);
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
