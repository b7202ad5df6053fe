#pragma once

#include <algorithm>
#include <cmath>
#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/core/random.hpp>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/learn/detail/series_windows.hpp>
#include <hyperlz/learn/learned_alphabet.hpp>
#include <numeric>
#include <vector>

namespace hyperlz {
namespace detail {

/// Chosen by measurement on the UCR archive. Views should differ from each other more than each should be good.
struct alphabet_tuning {
  static constexpr std::size_t windows_a_letter = 40;
  static constexpr std::size_t most_series = 96;  ///< That the windows come from
  static constexpr double softening = 0.3;        ///< Of the median length of a window
};

/// Views take runs of one shuffled order, from starts that are spread evenly, so that no channel is left out.
inline void choose_channels(window_shape& shape, std::span<const series_view> sample,
                            const symbolizer_options& options) {
  std::vector<std::size_t> order(sample.front().columns());
  std::iota(order.begin(), order.end(), 0);
  random_stream{options.seed}.shuffle(order);
  const auto first = static_cast<std::size_t>(spread_share(options.number) * static_cast<double>(order.size()));
  const std::size_t count =
      std::min(order.size(), std::min(options.channels, order.size()) * divide_up<std::size_t>(order.size(), 48));
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t channel = shape.channels.emplace_back(order[(first + at) % order.size()]);
    std::vector<double> values;
    for (const series_view signal : sample) {
      for (std::size_t row = at % (signal.rows() / 8 + 1); row < signal.rows(); row += signal.rows() / 8 + 1)
        values.push_back(signal(row, channel));
    }
    std::ranges::for_each(values, require_finite);
    if (values.empty()) values.push_back(0);
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    const double middle = shape.offsets.emplace_back(values[values.size() / 2]);
    // A sparse channel may look flat in those few values.
    double spread = 0;
    for (const series_view signal : sample) {
      double sum = 0;
      for (std::size_t row = 0; row < signal.rows(); ++row) sum += std::abs(signal(row, channel) - middle);
      spread += sum / static_cast<double>(std::max<std::size_t>(signal.rows(), 1) * sample.size());
    }
    shape.scales.push_back(std::isnormal(spread) ? 1 / spread : 1);
  }
}

inline matrix<float> sample_windows(std::span<const series_view> sample, const window_shape& shape,
                                    const symbolizer_options& options, random_stream& random) {
  const std::size_t each = divide_up(alphabet_tuning::windows_a_letter * options.bins, sample.size());
  matrix<float> rows{each * sample.size(), shape.taps * shape.channels.size()};
  for (std::size_t item = 0; item < sample.size(); ++item) {
    const series_windows windows{sample[item], shape, options};
    for (std::size_t row = item * each; row < (item + 1) * each && windows.size() != 0; ++row) {
      const std::size_t window = random.below(windows.size());
      for (std::size_t at = 0; at < rows.columns(); ++at) rows(row, at) = windows.value(at, window);
    }
  }
  return rows;
}

/// Returns the softening.
inline double take_sizes_away(matrix<float>& rows) {
  std::vector<float> lengths(rows.rows());
  for (std::size_t row = 0; row < rows.rows(); ++row)
    lengths[row] =
        std::sqrt(std::inner_product(rows.row(row).begin(), rows.row(row).end(), rows.row(row).begin(), 0.0F));
  std::vector<float> sorted = lengths;
  std::ranges::nth_element(sorted, sorted.begin() + std::ssize(sorted) / 2);
  const double softening = alphabet_tuning::softening * sorted[sorted.size() / 2] + 1e-6;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (float& value : rows.row(row)) value /= lengths[row] + static_cast<float>(softening);
  }
  return softening;
}

}  // namespace detail

HYPERLZ_IMPL learned_alphabet learned_alphabet::fit(std::span<const series_view> training,
                                                    const symbolizer_options& options,
                                                    const detail::length_limit& limit) {
  detail::random_stream random{options.seed, options.number + 1};
  std::vector<series_view> sample;
  for (const std::size_t item : random.spread_sample(training.size(), detail::alphabet_tuning::most_series)) {
    sample.push_back(limit.part_of(training[item], options.number));
  }
  learned_alphabet result{detail::window_shape::for_length(limit.usual, options)};
  if (limit.stretches) result.shape.stretch = limit.usual;
  detail::choose_channels(result.shape, sample, options);
  matrix<float> rows = detail::sample_windows(sample, result.shape, options, random);
  if (options.norm == window_norm::size || options.norm == window_norm::both)
    result.softening = detail::take_sizes_away(rows);
  const clustering found =
      hscm{{.clusters = options.bins, .effort = 0, .seed = random.next(), .smooth = false}}.fit(serial{}, rows.view());
  result.centres = matrix<float>::for_overwrite(options.bins, rows.columns());
  std::ranges::transform(found.centres.values(), result.centres.values().begin(),
                         [](double value) { return static_cast<float>(value); });
  return result;
}

HYPERLZ_IMPL std::u16string learned_alphabet::write(series_view signal, const symbolizer_options& options) const {
  std::u16string text = detail::series_windows{signal, shape, options}.letters(centres, static_cast<float>(softening));
  const std::size_t segments = std::min(options.segments, 65536 / centres.rows());
  for (std::size_t segment = 0, at = 0; segment < segments; ++segment) {
    for (; at * segments < (segment + 1) * text.size(); ++at)
      text[at] += static_cast<char16_t>(segment * centres.rows());
  }
  return text;
}

}  // namespace hyperlz
