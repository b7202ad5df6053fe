#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/error.hpp>
#include <string_view>

namespace hyperlz {

enum class symbol_scheme : std::uint8_t {
  quantile,  ///< The number of edges at or below a value; the edges cut the training data into equal parts
  paper,     ///< Equal bins over the training range, as the letters from A, with a blank between instants
  median,    ///< 1 above the series' own median
  mean,      ///< 1 above its own mean
  sax,       ///< Equally likely bins of a normal distribution, after standardising the series
  ordinal,   ///< The order of a few values that are `delay` apart; of equal values the earlier is lower
  learned,   ///< The nearest of `bins` shapes, which are the centres of the training data's windows of `order` values
};

/// What a learned symbol does not see of its window.
enum class window_norm : std::uint8_t {
  none,
  level,  ///< Its mean is taken away
  size,   ///< It is divided by its length, plus a little so that a flat stretch does not become noise
  both,
};

/// In the order of `window_norm`.
inline constexpr std::array<std::string_view, 4> norm_spellings{"none", "level", "size", "both"};

/// In the order of `symbol_scheme`.
inline constexpr std::array<std::string_view, 7> scheme_spellings{"quantile", "paper",   "median", "mean",
                                                                  "sax",      "ordinal", "learned"};

/// What becomes of a series whose length is not the usual one, which is the training data's median. Where a part of the
/// usual length stands in for it, views of other numbers take other parts.
enum class length_rule : std::uint8_t {
  whole,
  bounded,    ///< A part stands in for one that is longer than any training series
  cropped,    ///< A part stands in for any longer one
  stretched,  ///< For `learned`: as `bounded`, and then stretched if the training series differ in length
};

/// In the order of `length_rule`.
inline constexpr std::array<std::string_view, 4> length_spellings{"whole", "bounded", "cropped", "stretched"};

struct symbolizer_options {
  symbol_scheme scheme = symbol_scheme::quantile;
  std::size_t bins = 10;
  std::size_t block = 1;         ///< Means of this many instants stand in for them; a short last block is kept
  std::uint8_t differences = 0;  ///< Then each value gives way to its change from the one before, this many times
  std::size_t order = 3;         ///< The values in an ordinal pattern
  std::size_t delay = 1;
  std::size_t points = 0;    ///< If not 0, a series is cut into this many equal blocks, of two instants or more
  std::size_t segments = 1;  ///< Each of this many stretches of a series has its own symbols, as far as 16 bits allow
  length_rule lengths = length_rule::whole;
  std::size_t number = 0;  ///< Among the views of one learner

  // For `learned`, which takes no `block`, `delay` or `points`.
  double span = 0;  ///< Of a window, on a log scale: at 0 its values are neighbors, and at 1 they cover a whole series
  window_norm norm = window_norm::none;
  std::size_t channels = 8;  ///< That a window joins, at most. With more than 48 in all, that many for each 48.
  std::uint64_t seed = 0;

  friend bool operator==(const symbolizer_options&, const symbolizer_options&) = default;

  [[nodiscard]] std::size_t levels() const {
    if (scheme == symbol_scheme::median || scheme == symbol_scheme::mean) return 2;
    if (scheme != symbol_scheme::ordinal) return bins;
    std::size_t patterns = 1;
    for (std::size_t count = 2; count <= order; ++count) patterns *= count;
    return patterns;
  }

  void check(std::size_t all_channels) const {
    if (scheme > symbol_scheme::learned || bins < 2 || bins > (scheme == symbol_scheme::paper ? 26 : 65535) ||
        block == 0 || block > (1U << 30) || delay == 0 || delay > (1U << 20) || order < 2 || order > 8 ||
        points > (1U << 30) || segments == 0) {
      throw input_error{
          "bins must be from 2 to 65535 (26 for the paper's letters), the order from 2 to 8, "
          "and the block, delay and segments at least 1"};
    }
    if (lengths > (scheme == symbol_scheme::learned ? length_rule::stretched : length_rule::cropped))
      throw input_error{"only a learned alphabet stretches series"};
    if (scheme == symbol_scheme::learned) {
      if (bins <= 1024 && span >= 0 && span <= 1 && norm <= window_norm::both && channels != 0 && block == 1 &&
          delay == 1 && points == 0)
        return;
      throw input_error{
          "a learned alphabet takes up to 1024 bins, a span from 0 to 1 and at least 1 channel, and no block, delay or "
          "points"};
    }
    if (scheme != symbol_scheme::paper && all_channels * levels() > 65536)
      throw limit_error{"channels times symbols a channel is past the limit of 65536"};
  }
};

}  // namespace hyperlz
