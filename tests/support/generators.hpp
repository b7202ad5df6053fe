#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::test {

using symbols = std::vector<std::uint32_t>;

class generator {
 public:
  explicit generator(std::uint32_t seed) : random_{seed} {}

  std::size_t below(std::size_t bound) { return random_() % bound; }

  symbols uniform(std::size_t length, std::size_t alphabet) {
    symbols text(length);
    for (auto& symbol : text) symbol = static_cast<std::uint32_t>(below(alphabet));
    return text;
  }

  /// `pattern` repeated from a random phase, with some symbols changed.
  symbols repeat(const symbols& pattern, std::size_t length, std::size_t changes, std::size_t alphabet) {
    symbols text(length);
    const std::size_t phase = below(pattern.size());
    for (std::size_t at = 0; at < length; ++at) text[at] = pattern[(at + phase) % pattern.size()];
    for (; changes != 0 && length != 0; --changes) text[below(length)] = static_cast<std::uint32_t>(below(alphabet));
    return text;
  }

  /// Items that share a period within a period, so that matches are long and cross the seam.
  std::vector<symbols> near_periodic(std::size_t count, std::size_t longest, std::size_t alphabet) {
    const symbols inner = uniform(1 + below(6), alphabet);
    const symbols outer = repeat(inner, 1 + below(longest / 4 + 1), 1 + below(2), alphabet);
    std::vector<symbols> items(count);
    for (symbols& item : items) {
      const symbols& pattern = below(2) == 0 ? inner : outer;
      const std::size_t length = below(longest + 1);
      item = repeat(pattern, length, below(4), alphabet);
    }
    return items;
  }

 private:
  std::mt19937 random_;
};

inline symbols fibonacci_word(std::size_t length) {
  symbols previous{0};
  symbols word{0, 1};
  while (word.size() < length) {
    symbols next = word;
    next.insert(next.end(), previous.begin(), previous.end());
    previous = std::exchange(word, next);
  }
  word.resize(length);
  return word;
}

/// Every string over `letters` of up to `longest` symbols, the empty one included.
inline std::vector<std::string> all_strings(const std::string& letters, std::size_t longest) {
  std::vector<std::string> strings{""};
  for (std::size_t at = 0; strings[at].size() < longest; ++at) {
    for (const char letter : letters) strings.push_back(strings[at] + letter);
  }
  return strings;
}

}  // namespace hyperlz::test
