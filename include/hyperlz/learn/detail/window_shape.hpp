#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <vector>

namespace hyperlz::detail {

/// How a series is cut into windows. A window is some values of a moving mean, `dilation` instants apart.
struct window_shape {
  std::size_t taps = 0;  ///< Values in a window, for each channel
  std::size_t dilation = 1;
  std::size_t stride = 1;   ///< From one window to the next
  std::size_t stretch = 0;  ///< If not 0, each series is first stretched to this length
  std::vector<std::size_t> channels{};
  std::vector<double> offsets{};  ///< For each of those. A value becomes (x − offset) × scale.
  std::vector<double> scales{};

  /// For series of this length, and with no channels yet.
  static window_shape for_length(std::size_t length, const symbolizer_options& options) {
    const std::size_t taps = std::clamp<std::size_t>(length / 2, 1, options.order);
    const double widest =
        0.9 * (static_cast<double>(length) - 1) / static_cast<double>(std::max<std::size_t>(taps - 1, 1));
    const auto dilation = static_cast<std::size_t>(std::pow(std::max(widest, 1.0), options.span));
    // Coarse views are short and cheap. Only the finest look at all of a long series.
    const std::size_t sparse =
        options.span > 0.25 ? std::min(length / 96, 4 * dilation) : std::min<std::size_t>(length / 256, 2);
    return {taps, dilation, std::max({std::min(dilation / 2 + 1, length / 24), sparse, std::size_t{1}})};
  }
};

}  // namespace hyperlz::detail
