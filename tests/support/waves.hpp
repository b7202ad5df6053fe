#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/dataset.hpp>
#include <random>
#include <string>
#include <vector>

namespace hyperlz::test {

inline series signal_of(const std::vector<double>& values, std::size_t channels = 1) {
  return series{matrix_view{values.data(), values.size() / channels, channels}};
}

/// Noisy waves whose period is their class.
inline dataset waves(std::size_t count, std::uint32_t seed, std::size_t length = 60) {
  std::mt19937 random{seed};
  std::normal_distribution<double> noise;
  dataset items;
  for (std::size_t item = 0; item < count; ++item) {
    const std::size_t period = 5 + 6 * (item % 3);
    std::vector<double> values(length);
    for (std::size_t at = 0, phase = random(); at < values.size(); ++at) {
      values[at] = std::sin(6.283 * static_cast<double>((at + phase) % period) / static_cast<double>(period)) +
                   0.1 * noise(random);
    }
    items.add(signal_of(values), "wave " + std::to_string(item), std::to_string(period));
  }
  return items;
}

}  // namespace hyperlz::test
