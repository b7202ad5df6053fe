#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace hyperlz {

/// A quick 64-bit hash that tells inputs apart, and finds torn writes. It is no defence against a forger.
class digest {
 public:
  void add(std::uint64_t word) { state_ = mix(state_, word); }

  /// The length counts too, so that moving a symbol between neighboring items shows.
  template <class T>
  void add(std::span<const T> values) {
    const auto bytes = std::as_bytes(values);
    std::array<std::uint64_t, 4> elements{1, 2, 3, 4};
    std::array<std::uint64_t, 4> words{};
    const auto absorb = [&] {
      for (std::size_t element = 0; element < elements.size(); ++element)
        elements[element] = mix(elements[element], words[element]);
    };
    std::size_t at = 0;
    for (; at + sizeof words <= bytes.size(); at += sizeof words) {
      std::memcpy(words.data(), &bytes[at], sizeof words);
      absorb();
    }
    if (at < bytes.size()) std::memcpy(words.data(), &bytes[at], bytes.size() - at);
    absorb();
    add(bytes.size());
    for (const std::uint64_t element : elements) add(element);
  }

  template <class... Numbers>
  void add_all(const Numbers&... numbers) {
    (add(std::span{&numbers, 1}), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  static std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    state = (state ^ (state >> 29)) * 0xbf58476d1ce4e5b9U;
    return state ^ (state >> 32);
  }

  std::uint64_t state_ = 0x243f6a8885a308d3U;
};

}  // namespace hyperlz
