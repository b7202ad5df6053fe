#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// SplitMix64, with its own distributions: those of the standard library differ between implementations.
class random_stream {
 public:
  /// Streams with the same seed and different numbers are independent.
  explicit random_stream(std::uint64_t seed, std::uint64_t number = 0) : state_{seed} {
    state_ = next() + number;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }
  std::size_t below(std::size_t bound) { return next() % bound; }

  /// An index, each in proportion to its step in `running_totals`.
  std::size_t weighted(std::span<const double> running_totals) {
    const auto found = std::ranges::upper_bound(running_totals, uniform() * running_totals.back());
    return std::min(static_cast<std::size_t>(found - running_totals.begin()), running_totals.size() - 1);
  }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left) std::swap(values[left - 1], values[below(left)]);
  }

  /// `count` of the indexes below `size`, ascending: one from each of `count` equal stretches.
  std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count) {
    std::vector<std::size_t> indexes(std::min(size, count));
    for (std::size_t part = 0; part < indexes.size(); ++part) {
      const std::size_t begin = part * size / indexes.size();
      indexes[part] = begin + below((part + 1) * size / indexes.size() - begin);
    }
    return indexes;
  }

 private:
  std::uint64_t state_;
};

}  // namespace hyperlz::detail
