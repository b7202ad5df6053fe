#pragma once

#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <iostream>
#include <string>

#include "settings.hpp"

// What the commands say on standard error.
namespace hyperlz::cli {

using detail::counted;

inline void say(const settings& options, const std::string& line) {
  if (!options.quiet && options.is_root()) std::cerr << detail::printable(line) + "\n";
}

/// Shows on a terminal only, and wipes itself when it goes out of scope.
class progress_bar {
 public:
  explicit progress_bar(const settings& options)
      : enabled_{!options.quiet && options.is_root() && ::isatty(STDERR_FILENO) != 0} {}
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  progress_bar(progress_bar&&) = delete;
  progress_bar& operator=(progress_bar&&) = delete;
  ~progress_bar() {
    if (enabled_) std::cerr << "\r\033[K";
  }

  [[nodiscard]] progress_callback callback() {
    if (!enabled_) return {};
    return [this](progress state) {
      draw(state.fraction());
      return true;
    };
  }

  void draw(double fraction) {
    const clock::time_point now = clock::now();
    if (!enabled_ || now < next_draw_) return;
    next_draw_ = now + std::chrono::milliseconds{100};
    constexpr std::size_t width = 40;
    const auto filled = static_cast<std::size_t>(fraction * width);
    std::string line = "\r[" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
                       std::to_string(static_cast<int>(100 * fraction)) + "%";
    if (fraction > 0) {
      const double seconds_left = std::chrono::duration<double>{now - start_}.count() * (1 - fraction) / fraction;
      line += ", " + std::to_string(static_cast<long long>(seconds_left) + 1) + " s left";
    }
    std::cerr << line + "\033[K";
  }

 private:
  using clock = std::chrono::steady_clock;

  bool enabled_;
  clock::time_point start_ = clock::now();
  clock::time_point next_draw_ = start_;
};

}  // namespace hyperlz::cli
