#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/series.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <numbers>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// The `number`th of a sequence that fills [0, 1) evenly.
inline double spread_share(std::size_t number) {
  return std::fmod(0.5 + static_cast<double>(number % (1U << 30)) * std::numbers::phi, 1);
}

/// A `length_rule`, fitted to training data. An LZ distance sees length above all, so a longer recording of the same
/// activity must be cut to size. Each view takes its own part, and together they see all of it.
struct length_limit {
  std::size_t usual = 0;
  std::size_t longest = 0;  ///< That is left whole. If it is 0, all are.
  bool stretches = false;

  [[nodiscard]] static length_limit fit(std::span<const series_view> training, length_rule rule) {
    std::vector<std::size_t> lengths;
    for (const series_view signal : training) lengths.push_back(std::max<std::size_t>(signal.rows(), 1));
    std::ranges::sort(lengths);
    const std::size_t usual = lengths[lengths.size() / 2];
    const bool are_unequal = lengths.back() - lengths.front() > lengths.front() / 10;
    if (rule == length_rule::whole) return {usual};
    if (rule == length_rule::cropped) return {usual, usual};
    if (!are_unequal) return {usual, lengths.back()};
    return {usual, lengths.back() + lengths.back() / 4, rule == length_rule::stretched};
  }

  [[nodiscard]] series_view part_of(series_view signal, std::size_t view_number) const {
    if (longest == 0 || signal.rows() <= longest) return signal;
    const auto first =
        static_cast<std::size_t>(spread_share(view_number) * static_cast<double>(signal.rows() - usual + 1));
    return series_view{signal.block(first, 0, usual, signal.columns())};
  }
};

}  // namespace hyperlz::detail
