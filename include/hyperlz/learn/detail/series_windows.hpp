#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/series.hpp>
#include <hyperlz/learn/detail/channel_values.hpp>
#include <hyperlz/learn/detail/window_shape.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <hyperlz/simd/simd_ops.hpp>
#include <span>
#include <string>
#include <vector>

namespace hyperlz::detail {

/// The windows of one series. They lie side by side, one row for each of their values.
class series_windows {
 public:
  using packet = simd<float>;

  series_windows(series_view signal, const window_shape& shape, const symbolizer_options& options)
      : values_a_channel_{shape.taps}, rows_{shape.taps * shape.channels.size()} {
    const std::size_t length = shape.stretch != 0 && signal.rows() != 0 ? shape.stretch : signal.rows();
    // Windows reach a quarter of their span past each end, where the last value goes on.
    const std::size_t span = (shape.taps - 1) * shape.dilation;
    const std::size_t margin = span / 4;
    size_ = length == 0 ? 0 : (std::max(length + 2 * margin, span + 1) - span - 1) / shape.stride + 1;
    padded_ = divide_up(size_, packet::size) * packet::size;
    values_.assign(rows_ * padded_, 0);
    std::vector<double> own(length);
    std::vector<float> smooth(std::max(length + 2 * margin, span + 1));
    for (std::size_t taken = 0; taken < shape.channels.size() && length != 0; ++taken) {
      const auto value_at = [&, channel = shape.channels[taken]](std::size_t row) {
        require_finite(signal(row, channel));
        return (signal(row, channel) - shape.offsets[taken]) * shape.scales[taken];
      };
      if (signal.rows() != length) {
        stretch(value_at, signal.rows(), own);
      } else {
        for (std::size_t at = 0; at < length; ++at) own[at] = value_at(at);
      }
      take_changes(own, options.differences);
      take_moving_mean(own, shape.dilation, std::span{smooth}.subspan(margin, length));
      std::fill_n(smooth.begin(), margin, smooth[margin]);
      std::ranges::fill(std::span{smooth}.subspan(margin + length), smooth[margin + length - 1]);
      for (std::size_t tap = 0; tap < shape.taps; ++tap) {
        float* row = &values_[(taken * shape.taps + tap) * padded_];
        for (std::size_t at = 0; at < size_; ++at) row[at] = smooth[tap * shape.dilation + at * shape.stride];
      }
    }
    if ((options.norm == window_norm::level || options.norm == window_norm::both) && shape.taps > 1) take_levels_away();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] float value(std::size_t row, std::size_t window) const { return values_[row * padded_ + window]; }

  /// Each window's nearest centre. With a `softening`, the windows are first divided by their length plus that.
  [[nodiscard]] std::u16string letters(const matrix<float>& centres, float softening) const {
    std::vector<float> halves(centres.rows());
    for (std::size_t letter = 0; letter < halves.size(); ++letter) {
      for (const float each : centres.row(letter)) halves[letter] += each * each / 2;
    }
    std::u16string text(padded_, 0);
    call_widest<sizeof(packet)>([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      using part = simd<float, Bytes>;
      for (std::size_t first = 0; first < size_; first += part::size) {
        const auto load = [&, this](std::size_t row)
                              HYPERLZ_INLINE_LAMBDA { return part::load(&values_[row * padded_ + first]); };
        part divisor = filled<Bytes>(softening > 0 ? 0.0F : 1.0F);
        if (softening > 0) {
          for (std::size_t row = 0; row < rows_; ++row) divisor = divisor + load(row) * load(row);
          take_root(divisor);
          divisor = divisor + filled<Bytes>(softening);
        }
        part lowest = filled<Bytes>(HUGE_VALF);
        part nearest = filled<Bytes>(0.0F);
        // Several letters at a time, so that their sums overlap.
        constexpr std::size_t together = 8;
        for (std::size_t letter = 0; letter < halves.size(); letter += together) {
          const auto letter_at = [&](std::size_t at)
                                     HYPERLZ_INLINE_LAMBDA { return lesser(letter + at, halves.size() - 1); };
          std::array<part, together> scores;  // NOLINT(*-member-init)
          unrolled<together>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
            scores[at] = divisor * filled<Bytes>(halves[letter_at(at)]);
          });
          for (std::size_t row = 0; row < rows_; ++row) {
            unrolled<together>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
              scores[at] = scores[at] - load(row) * filled<Bytes>(centres(letter_at(at), row));
            });
          }
          unrolled<together>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA {
            nearest = if_less(scores[at], lowest, filled<Bytes>(static_cast<float>(static_cast<int>(letter_at(at)))),
                              nearest);
            lowest = lower(lowest, scores[at]);
          });
        }
        for (std::size_t at = 0; at < part::size; ++at) text[first + at] = static_cast<char16_t>(nearest.raw()[at]);
      }
    });
    text.resize(size_);
    return text;
  }

 private:
  /// By straight lines between the values.
  static void stretch(const auto& value_at, std::size_t count, std::span<double> out) {
    const double step = static_cast<double>(count - 1) / static_cast<double>(std::max<std::size_t>(out.size() - 1, 1));
    for (std::size_t at = 0; at < out.size(); ++at) {
      const double place = step * static_cast<double>(at);
      const std::size_t before = std::min(static_cast<std::size_t>(place), count - 1);
      out[at] = value_at(before) +
                (place - static_cast<double>(before)) * (value_at(std::min(before + 1, count - 1)) - value_at(before));
    }
  }

  /// The last change is repeated, to keep the length.
  static void take_changes(std::span<double> values, std::uint8_t times) {
    for (; times != 0; --times) {
      for (std::size_t at = 0; at + 1 < values.size(); ++at) values[at] = values[at + 1] - values[at];
      values.back() = values.size() > 1 ? values[values.size() - 2] : 0;
    }
  }

  static void take_moving_mean(std::span<const double> values, std::size_t width, std::span<float> out) {
    // One wild value must not leave its rounding error in the rest of the running sum.
    constexpr double most = 1e6;
    const auto value_at = [&](std::size_t shifted) {
      return std::clamp(values[std::clamp(shifted, width / 2, values.size() - 1 + width / 2) - width / 2], -most, most);
    };
    double sum = 0;
    for (std::size_t at = 0; at < width; ++at) sum += value_at(at);
    const double share = 1 / static_cast<double>(width);
    for (std::size_t at = 0; at < out.size(); ++at) {
      out[at] = static_cast<float>(sum * share);
      sum += value_at(at + width) - value_at(at);
    }
  }

  void take_levels_away() {
    const packet share{1 / static_cast<float>(values_a_channel_)};
    for (std::size_t row = 0; row < rows_; row += values_a_channel_) {
      for (std::size_t first = row * padded_; first < (row + 1) * padded_; first += packet::size) {
        packet sum{0};
        for (std::size_t tap = 0; tap < values_a_channel_; ++tap)
          sum = sum + packet::load(&values_[first + tap * padded_]);
        for (std::size_t tap = 0; tap < values_a_channel_; ++tap)
          (packet::load(&values_[first + tap * padded_]) - sum * share).store(&values_[first + tap * padded_]);
      }
    }
  }

  std::size_t values_a_channel_;
  std::size_t rows_;
  std::size_t size_ = 0;
  std::size_t padded_ = 0;
  buffer<float> values_;
};

}  // namespace hyperlz::detail
