#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/pair_parser.hpp>
#include <span>

namespace hyperlz::detail {

/// Counts one X against many Ys on one core. A phrase is a chain of dependent cache misses, so each stage
/// is taken for many pairs in turn, and prefetches for the next.
class interleaved_parse {
 public:
  explicit interleaved_parse(const suffix_index& x) : x_{x} {}

  void run(std::span<const suffix_index> ys, std::span<count_t> counts) {
    std::size_t next_y = 0;
    while (true) {
      for (; active_ < width && next_y < ys.size(); ++next_y) {
        const pair_parser parser{x_, ys[next_y]};
        const std::uint32_t start = parser.first_start(alone_, x_);
        counts[next_y] = x_.parse.complexity();
        if (start < parser.size()) pairs_[active_++] = {parser, {0, start, 0}, 0, &counts[next_y]};
      }
      if (active_ == 0) return;
      count_t phrases = 0;
      for (bool any_ended = false; !any_ended; ++phrases) {
        read_phrases();
        search_x();
        any_ended = end_phrases();
      }
      for (std::size_t lane = active_; lane-- > 0;) {
        *pairs_[lane].count += phrases;
        if (pairs_[lane].next.start >= pairs_[lane].parser.size()) pairs_[lane] = pairs_[--active_];
      }
    }
  }

 private:
  static constexpr std::size_t width = 32;

  struct pair {
    pair_parser parser;
    pair_parser::phrase next{};
    std::uint32_t in_x = 0;
    count_t* count = nullptr;
  };

  struct search {
    std::uint64_t key;
    std::uint32_t begin;
    std::uint32_t size;
    std::uint32_t bucket_end;
    std::uint32_t lane;
  };

  void read_phrases() {
    for (pair& each : std::span{pairs_}.first(active_)) {
      each.next = each.parser.read(x_, each.next.start);
      each.in_x = pair_parser::losing_bound(x_);
      __builtin_prefetch(&x_.buckets[x_.bucket_of(each.next.window)]);
    }
  }

  /// `suffix_index::search_keys` for all lanes in step, with no branch that depends on a key.
  void search_x() {
    std::size_t count = 0;
    for (std::uint32_t lane = 0; lane < active_; ++lane) {
      searches_[count].lane = lane;
      count += pair_parser::x_may_win(x_, pairs_[lane].next) ? 1U : 0U;
    }
    std::array<search*, width> open;  // NOLINT(*-member-init): written before it is read
    std::size_t open_count = 0;
    for (search& each : std::span{searches_}.first(count)) {
      const std::uint64_t window = pairs_[each.lane].next.window;
      const rank_range bucket = x_.bucket_range(window);
      each = {window & x_.key_mask, bucket.begin, bucket.end - bucket.begin, bucket.end, each.lane};
      __builtin_prefetch(x_.suffixes + each.begin + each.size / 2);
      open[open_count] = &each;
      open_count += each.size != 0 ? 1U : 0U;
    }
    while (open_count != 0) {
      const std::span probes{open.data(), open_count};
      open_count = 0;
      for (search* each : probes) {
        const std::uint32_t half = each->size / 2;
        const std::uint32_t before = x_.suffixes[each->begin + half] < each->key ? 1 : 0;
        each->begin += (half + 1) & (0 - before);
        each->size = (each->size - before) / 2;
        __builtin_prefetch(x_.suffixes + each->begin + each->size / 2);
        open[open_count] = each;
        open_count += each->size != 0 ? 1U : 0U;
      }
    }
    for (const search& each : std::span{searches_}.first(count)) {
      pair& owner = pairs_[each.lane];
      owner.in_x = owner.parser.match_in_x(alone_, x_, owner.next, {each.begin, each.bucket_end});
    }
  }

  bool end_phrases() {
    bool any_ended = false;
    for (pair& each : std::span{pairs_}.first(active_)) {
      each.next.start = each.parser.end_of(alone_, x_, each.next, each.in_x);
      each.parser.prefetch(x_, each.next.start);
      any_ended |= each.next.start >= each.parser.size();
    }
    return any_ended;
  }

  suffix_index x_;
  one_thread alone_;
  std::array<pair, width> pairs_{};
  std::array<search, width> searches_{};
  std::size_t active_ = 0;
};

}  // namespace hyperlz::detail
