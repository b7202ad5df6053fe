#pragma once

#include <algorithm>
#include <concepts>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <hyperlz/io/read_points.hpp>
#include <string>
#include <vector>

#include "support/scratch_folder.hpp"

namespace hyperlz::test {

using texts = std::vector<std::string>;
using numbers = std::vector<double>;

inline numbers values_of(const series& values) { return {values.values().begin(), values.values().end()}; }

inline bool has_note(const texts& notes, const std::string& words) {
  return std::ranges::any_of(notes, [&](const std::string& note) { return note.contains(words); });
}

/// `count` lines after a header, each from `line_of(row)`.
template <std::invocable<int> LineOf>
std::string rows_of(std::string header, int count, const LineOf& line_of) {
  for (int row = 0; row < count; ++row) header += (header.empty() ? "" : "\n") + line_of(row);
  return header + "\n";
}

/// A value that neither rises nor stays.
inline int wobble(int row) { return (row * row * 7 + row * 3 + 5) % 11; }

struct reader : scratch_folder {
  [[nodiscard]] dataset items(const std::string& name, const std::string& text, const io::read_options& options = {},
                              const dataset& earlier = {}) const {
    return io::read_dataset(serial{}, write(name, text), options, earlier);
  }

  [[nodiscard]] numbers points(const std::string& name, const std::string& text,
                               const io::read_options& options = {}) const {
    return values_of(std::get<0>(io::read_points(write(name, text), options).points));
  }

  /// Why it cannot be read as points, without the folder's name.
  [[nodiscard]] std::string refusal(const std::string& name, const std::string& text) const {
    return message_of<error>([&, this] { static_cast<void>(points(name, text)); }).substr(path().string().size() + 1);
  }

  [[nodiscard]] bool refuses(const std::string& name, const std::string& text, const std::string& cause,
                             const io::read_options& options = {}) const {
    return message_of<error>([&, this] { static_cast<void>(items(name, text, options)); }).contains(cause);
  }
};

}  // namespace hyperlz::test
