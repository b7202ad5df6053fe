#pragma once

#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/series.hpp>
#include <hyperlz/learn/detail/length_limit.hpp>
#include <hyperlz/learn/detail/window_shape.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <span>
#include <string>

namespace hyperlz {

/// Letters that stand for short shapes. Each window of a series is written as the nearest of the centres that
/// clustering found among the training data's windows.
struct learned_alphabet {
  detail::window_shape shape{};
  double softening = 0;     ///< Added to a window's length before dividing by it
  matrix<float> centres{};  ///< One row a letter

  /// The series must have the same channels. It looks at a sample of them, so its time hardly grows with their number.
  [[nodiscard]] static learned_alphabet fit(std::span<const series_view> training, const symbolizer_options& options,
                                            const detail::length_limit& limit);

  [[nodiscard]] std::u16string write(series_view signal, const symbolizer_options& options) const;
};

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/learned_alphabet_impl.hpp>
#endif
