#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/learn/detail/channel_values.hpp>
#include <hyperlz/learn/detail/quantile_edges.hpp>
#include <hyperlz/learn/learned_alphabet.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <hyperlz/learn/views.hpp>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace hyperlz {

/// Turns series into symbols, by what it learned from training data.
struct symbolizer {
  symbolizer_options options;
  std::vector<std::vector<double>> edges;  ///< By channel. For the paper's scheme, the least and greatest value.
  double weight = 1;                       ///< Of its view among others
  bool splits_ties = true;                 ///< A median that half of the values equal parts them from the larger rest
  detail::length_limit limit{};
  learned_alphabet alphabet{};  ///< For the scheme `learned`

  [[nodiscard]] static symbolizer fit(std::span<const series_view> training, const symbolizer_options& options = {}) {
    if (training.empty()) throw input_error{"there are no series to learn from"};
    symbolizer result{options, std::vector<std::vector<double>>(training.front().columns())};
    options.check(result.edges.size());
    for (const series_view signal : training) result.check(signal);
    result.limit = detail::length_limit::fit(training, options.lengths);
    if (options.scheme == symbol_scheme::learned)
      result.alphabet = learned_alphabet::fit(training, options, result.limit);
    for (std::size_t channel = 0; channel < result.edges.size(); ++channel)
      result.edges[channel] = find_edges(training, channel, options);
    return result;
  }

  [[nodiscard]] static symbolizer fit(std::span<const series> training, const symbolizer_options& options = {}) {
    return fit(std::vector<series_view>{training.begin(), training.end()}, options);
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
    return fit(taken, options);
  }

  /// One channel's symbols, from 0.
  [[nodiscard]] std::u16string channel(series_view signal, std::size_t number) const {
    check(signal);
    if (options.scheme == symbol_scheme::learned) {
      if (edges.size() != 1)
        throw input_error{"a learned alphabet joins the channels, and has no symbols for one of them"};
      return learned_letters(signal);
    }
    std::vector<double> values = detail::prepared_channel(limit.part_of(signal, options.number), number, options);
    if (options.scheme == symbol_scheme::ordinal) return detail::ordinal_patterns(values, options);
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
      if (options.scheme == symbol_scheme::sax) detail::standardize(values);
      write([&](double value) {
        return own.size() > 32 ? std::ranges::upper_bound(own, value) - own.begin()
                               : std::ranges::count_if(own, [&](double edge) { return edge <= value; });
      });
    }
    return symbols;
  }

  /// All channels, interleaved. Each has its own alphabet, except in the paper's words. A learned letter stands for
  /// several channels.
  std::u16string operator()(series_view signal) const {
    if (options.scheme == symbol_scheme::learned) return learned_letters(signal);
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
  [[nodiscard]] std::u16string learned_letters(series_view signal) const {
    check(signal);
    return alphabet.write(limit.part_of(signal, options.number), options);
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
};

}  // namespace hyperlz
