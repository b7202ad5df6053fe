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
};

/// In the order of `symbol_scheme`.
inline constexpr std::array<std::string_view, 6> scheme_spellings{"quantile", "paper", "median",
                                                                  "mean",     "sax",   "ordinal"};

struct symbolizer_options {
  symbol_scheme scheme = symbol_scheme::quantile;
  std::size_t bins = 10;
  std::size_t block = 1;         ///< Means of this many instants stand in for them; a short last block is kept
  std::uint8_t differences = 0;  ///< Then each value gives way to its change from the one before, this many times
  std::size_t order = 3;         ///< The values in an ordinal pattern
  std::size_t delay = 1;
  std::size_t points = 0;    ///< If not 0, a series is cut into this many equal blocks, of two instants or more
  std::size_t segments = 1;  ///< Each of this many stretches of a series has its own symbols, as far as 16 bits allow

  friend bool operator==(const symbolizer_options&, const symbolizer_options&) = default;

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

}  // namespace hyperlz
