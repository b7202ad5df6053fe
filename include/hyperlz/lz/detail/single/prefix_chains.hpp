#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/text/matching.hpp>
#include <utility>

namespace hyperlz::detail {

/// Links each place to the last one before it that starts with the same bits, about as many as number the places.
/// In varied text, such as a genome, the chains are short, and following one is quicker than sorting suffixes.
class prefix_chains {
 public:
  explicit prefix_chains(const packed_sequence& text)
      : text_{text},
        key_bits_{key_bits_for(text)},
        deepest_{text.format.symbols_in(key_bits_ - 1)},
        latest_(std::size_t{1} << key_bits_, no_link),
        is_seen_(std::size_t{2} << (deepest_ * text.format.bits()), 0),
        links_(text.size()) {}

  /// The longest match of text[start..] that starts earlier. `start` must not fall from call to call.
  std::uint32_t longest_match(impatient_thread& alone, std::uint32_t start) {
    while (linked_ <= start) link_more();
    std::uint32_t source = links_[start];
    if (source >= no_link) return std::min(source - no_link, text_.size() - start);
    std::uint32_t longest = 0;
    for (; source < no_link && !alone.gave_up() && start + longest < text_.size(); source = links_[source])
      longest = std::max(longest, common_prefix(alone, text_, source, text_, start));
    return longest;
  }

 private:
  /// A place with no link holds this, plus its longest match, which is shorter than the key.
  static constexpr std::uint32_t no_link = 1U << 31;

  static constexpr std::uint32_t batch = 32;  ///< About as many as can miss the cache at once
  using batch_keys = std::array<std::uint32_t, batch>;

  /// An alphabet of more than two bits seldom fills them, which leaves many keys unused.
  static std::uint32_t key_bits_for(const packed_sequence& text) {
    const std::uint32_t places = std::max(text.size(), 4U);
    return bits_for(text.format.bits() > 2 ? places - 1 : places / 2);
  }

  /// Reads the keys of the next `count` places, and prefetches their entries in `latest_`.
  template <std::uint32_t PerWindow>
  [[nodiscard]] batch_keys fetch_keys(std::uint32_t count) const {
    batch_keys keys;  // NOLINT(*-member-init)
    for (std::uint32_t at = 0; at < count; at += PerWindow) {
      std::uint64_t window = text_.window(linked_ + at);
      unrolled<PerWindow>([&, this](std::size_t next) {
        keys[at + next] = static_cast<std::uint32_t>(window >> (64 - key_bits_));
        __builtin_prefetch(&latest_[keys[at + next]]);
        window <<= text_.format.bits();
      });
    }
    return keys;
  }

  void link_more() {
    const packed_sequence text = text_;
    const std::uint32_t bits = text.format.bits();
    const std::uint32_t deepest = deepest_;
    const std::uint32_t key_bits = key_bits_;
    const std::uint32_t first = linked_;
    std::uint32_t* latest = latest_.data();
    std::uint32_t* links = links_.data();
    std::uint8_t* is_seen = is_seen_.data();
    const std::uint32_t count = std::min(text.size() - first, batch);
    const batch_keys keys = bits <= 8 ? fetch_keys<4>(count) : fetch_keys<1>(count);
    for (std::uint32_t at = 0; at < count; ++at) {
      // A leading 1 keeps strings of different lengths apart.
      std::uint32_t string = (keys[at] | 1U << key_bits) >> (key_bits - deepest * bits);
      std::uint32_t length = deepest;
      for (; length != 0 && is_seen[string] == 0; --length, string >>= bits) is_seen[string] = 1;
      const std::uint32_t earlier = std::exchange(latest[keys[at]], first + at);
      links[first + at] = earlier + (earlier >> 31) * length;
      __builtin_prefetch(links + (earlier & ~no_link));
      __builtin_prefetch(text.words + std::uint64_t{earlier & ~no_link} * bits / 64);
    }
    linked_ += count;
  }

  packed_sequence text_;
  std::uint32_t key_bits_;
  std::uint32_t deepest_;  ///< The most whole symbols that are less than a key
  buffer<std::uint32_t> latest_;
  buffer<std::uint8_t> is_seen_;  ///< For strings of up to `deepest_` symbols
  buffer<std::uint32_t> links_;
  std::uint32_t linked_ = 0;
};

}  // namespace hyperlz::detail
