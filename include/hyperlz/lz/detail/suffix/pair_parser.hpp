#pragma once

#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/config.hpp>
#include <hyperlz/lz/detail/suffix/seam.hpp>
#include <hyperlz/lz/detail/suffix/suffix_index.hpp>

namespace hyperlz::detail {

/// Parses XY from the seam on, a phrase at a time, from the indexes of X and Y. Positions are Y's.
/// A phrase copies from inside X, from earlier in Y or across the seam, whichever reaches farthest.
/// X's index is passed to each call, since many parsers share it.
class pair_parser {
 public:
  /// What Y alone knows of the phrase at `start`.
  struct phrase {
    std::uint64_t window;
    std::uint32_t start;
    std::uint32_t own_match;
  };

  pair_parser() = default;
  HYPERLZ_HOST_DEVICE pair_parser(const suffix_index& x, const suffix_index& y)
      : words_{y.text.words},
        own_matches_{reinterpret_cast<const std::uint8_t*>(y.reach + y.text.size())},
        size_{y.text.size()},
        seam_{x.text, y.text} {}

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t size() const { return size_; }

  /// Where the first phrase that lies wholly in Y starts. The phrases before it number c(X).
  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_APART std::uint32_t first_start(Finder& threads, const suffix_index& x) const {
    if (x.parse.open_length == 0) return 0;
    const joined_sequence both{x.text, y_text(x)};
    const std::uint32_t start = x.text.size() - x.parse.open_length;
    const std::uint64_t window = both.window(start);
    const std::uint32_t in_x = x.longest_match(threads, both, start, window, x.search_keys(window));
    return across_seam(threads, x, start, in_x, in_x) + 1 - x.parse.open_length;
  }

  /// Where the phrase after the one at `start` starts. The CPU takes these stages for many pairs in turn.
  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t next_start(Finder& threads, const suffix_index& x,
                                                              std::uint32_t start) const {
    const phrase next = read(x, start);
    return end_of(threads, x, next, x_may_win(x, next) ? match_in_x(threads, x, next) : losing_bound(x));
  }

  /// Y is read forwards, but in too many streams at once for the hardware to notice.
  /// Left as a call, GCC would drop it for having no effect.
  HYPERLZ_INLINE void prefetch(const suffix_index& x, std::uint32_t start) const {
    for (std::uint32_t ahead = 0; ahead < 2; ++ahead) {
      __builtin_prefetch(own_matches_ + lesser(start + 64 * ahead, size_));
      __builtin_prefetch(words_ + std::uint64_t{lesser(start + 128 * ahead, size_)} * x.text.format.bits() / 64);
    }
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE phrase read(const suffix_index& x, std::uint32_t start) const {
    phrase next{y_text(x).window(start), start, own_matches_[start]};
    if (next.own_match == suffix_index::long_match)
      next.own_match = (reinterpret_cast<const std::uint32_t*>(own_matches_) - size_)[start] - start;
    return next;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE static bool x_may_win(const suffix_index& x, const phrase& next) {
    return next.own_match + 1 < x.gram_length || x.may_contain(next.window);
  }

  /// Stands in for `match_in_x` where X cannot win: no less than that, and no more than Y's own match.
  [[nodiscard]] HYPERLZ_HOST_DEVICE static std::uint32_t losing_bound(const suffix_index& x) {
    return lesser(x.gram_length - 1, x.text.size());
  }

  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t match_in_x(Finder& threads, const suffix_index& x,
                                                              const phrase& next, rank_range found) const {
    return x.longest_match(threads, y_text(x), next.start, next.window, found);
  }

  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t match_in_x(Finder& threads, const suffix_index& x,
                                                              const phrase& next) const {
    return match_in_x(threads, x, next, x.search_keys(next.window));
  }

  /// One past the phrase's last symbol; `size() + 1` if Y ends while it is still a copy.
  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t end_of(Finder& threads, const suffix_index& x, const phrase& next,
                                                          std::uint32_t in_x) const {
    const std::uint32_t end = quick_end_of(x, next, in_x);
    return end != unsettled ? end : end_across_seam(threads, x, next, in_x);
  }

  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t end_across_seam(Finder& threads, const suffix_index& x,
                                                                   const phrase& next, std::uint32_t in_x) const {
    return end_after(next, across_seam(threads, x, x.text.size() + next.start, in_x, greater(in_x, next.own_match)));
  }

  static constexpr std::uint32_t unsettled = seam_words::unsettled;

  /// `end_of` if the words beside the seam tell it, and otherwise `unsettled`.
  [[nodiscard]] HYPERLZ_HOST_DEVICE HYPERLZ_INLINE std::uint32_t quick_end_of(const suffix_index& x, const phrase& next,
                                                                              std::uint32_t in_x) const {
    const packing& format = x.text.format;
    std::uint32_t most_in_x = in_x;
    if (in_x >= format.per_word()) {
      const std::uint64_t unlike_suffix = x.text.window(x.text.size() - in_x) ^ next.window;
      if (x.repeated_suffix >= format.per_word() || (unlike_suffix & format.first_fields(in_x)) == 0) return unsettled;
      most_in_x = x.repeated_suffix;
    }
    const std::uint32_t match = seam_.longest_match(format, next.window, most_in_x, greater(in_x, next.own_match));
    return match == unsettled ? unsettled : end_after(next, match);
  }

 private:
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::uint32_t end_after(const phrase& next, std::uint32_t match) const {
    return lesser(next.start + match, size_) + 1;
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE packed_sequence y_text(const suffix_index& x) const {
    return {words_, size_, x.text.format};
  }

  /// A copy across the seam begins with a suffix of X of at most `in_x` symbols. One that occurs only once
  /// in X must be the longest match in X itself, so only repeated suffixes need a search.
  template <finder Finder>
  HYPERLZ_HOST_DEVICE HYPERLZ_APART std::uint32_t across_seam(Finder& threads, const suffix_index& x,
                                                              std::uint32_t start, std::uint32_t in_x,
                                                              std::uint32_t longest) const {
    const joined_sequence both{x.text, y_text(x)};
    const std::uint32_t end = lesser(both.seam, start);
    const std::uint32_t searched = in_x < x.gram_length ? in_x : lesser(in_x, x.repeated_suffix);
    if (searched < in_x && both.seam - in_x < end) {
      longest = greater(longest, common_prefix(threads, both, both.seam - in_x, both, start));
    }
    return longest_match_among(threads, both, start, both.seam - searched, end, longest);
  }

  const std::uint64_t* words_ = nullptr;
  const std::uint8_t* own_matches_ = nullptr;
  std::uint32_t size_ = 0;
  seam_words seam_;
};

}  // namespace hyperlz::detail
