#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

// Generated sets of sequences, in the shapes of the LZD paper's Tables I and II and of known hard cases.
namespace hyperlz::bench {

using sequences = std::vector<std::string>;
using random_bits = std::mt19937_64;

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline std::string uniform_text(random_bits& random, std::size_t length, unsigned letters) {
  std::string text(length, '\0');
  for (char& symbol : text) symbol = static_cast<char>('A' + random() % letters);
  return text;
}

inline sequences uniform_texts(random_bits& random, std::size_t count, std::size_t length, unsigned letters) {
  sequences items(count);
  for (std::string& item : items) item = uniform_text(random, length, letters);
  return items;
}

/// Channels that drift together, written as one word of the letters A to J for each instant.
inline sequences sensor_words(random_bits& random, std::size_t count, std::size_t words, std::size_t channels,
                              double drift) {
  std::normal_distribution<double> noise;
  const double memory = std::sqrt(1 - drift * drift);
  sequences items(count);
  for (std::string& item : items) {
    double common = noise(random);
    std::vector<double> own(channels);
    for (double& level : own) level = noise(random);
    for (std::size_t word = 0; word < words; ++word, item += ' ') {
      common = memory * common + drift * noise(random);
      for (double& level : own) {
        level = memory * level + drift * noise(random);
        item += static_cast<char>('A' + static_cast<int>(std::clamp(5 + 1.28 * common + 0.96 * level, 0.0, 9.0)));
      }
    }
  }
  return items;
}

/// Runs, Fibonacci words, periods and near-duplicates, on which comparing suffixes directly is quadratic.
inline sequences repetitive_texts(random_bits& random) {
  const auto cycle = [](std::string text) {
    while (text.size() < mebibyte) text += text;
    return text.substr(0, mebibyte);
  };
  std::string fibonacci = "AB";
  for (std::string previous = "A"; fibonacci.size() < 2 * mebibyte;)
    previous = std::exchange(fibonacci, fibonacci + previous);
  const std::string run = cycle("A");
  sequences items{run,         run.substr(1) + 'B',           'B' + run.substr(1),
                  cycle("AB"), fibonacci.substr(0, mebibyte), fibonacci.substr(1000, mebibyte)};
  for (const std::size_t period : {std::size_t{7}, std::size_t{1000}, mebibyte}) {
    const std::string original = cycle(uniform_text(random, period, 4));
    for (const std::size_t changes : {0U, 3U, 1000U}) {
      std::string& copy = items.emplace_back(original);
      for (const char letter : uniform_text(random, changes, 4)) copy[random() % mebibyte] = letter;
    }
  }
  items.push_back(items.back());
  return items;
}

/// From empty to 4 MiB, most of them short.
inline sequences skewed_texts(random_bits& random) {
  std::vector<std::size_t> lengths{0, 1, 4 * mebibyte, mebibyte};
  std::lognormal_distribution<double> length{6.5, 1.5};
  while (lengths.size() < 2000) lengths.push_back(std::min(mebibyte, static_cast<std::size_t>(length(random))));
  std::geometric_distribution<int> letter{0.15};
  sequences items;
  for (const std::size_t size : lengths) {
    for (char& symbol : items.emplace_back(size, '\0')) symbol = static_cast<char>('a' + std::min(letter(random), 99));
  }
  return items;
}

struct workload {
  std::string name;
  std::function<sequences(random_bits&)> make;
};

inline std::vector<workload> generated_workloads() {
  return {
      {"short", [](random_bits& random) { return sensor_words(random, 829, 200, 3, 0.35); }},
      {"drive", [](random_bits& random) { return sensor_words(random, 297, 197, 48, 0.35); }},
      {"long4", [](random_bits& random) { return uniform_texts(random, 16, mebibyte, 4); }},
      {"long26", [](random_bits& random) { return uniform_texts(random, 16, mebibyte, 26); }},
      {"long256", [](random_bits& random) { return uniform_texts(random, 16, mebibyte, 256); }},
      {"repetitive", repetitive_texts},
      {"skewed", skewed_texts},
      {"many", [](random_bits& random) { return sensor_words(random, 10'000, 200, 3, 0.35); }},
      {"gas", [](random_bits& random) { return sensor_words(random, 708, 5000, 19, 0.03); }},
  };
}

}  // namespace hyperlz::bench
