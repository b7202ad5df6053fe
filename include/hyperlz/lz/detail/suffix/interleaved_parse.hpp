#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/suffix/pair_parser.hpp>
#include <hyperlz/lz/detail/suffix/parse_race.hpp>
#include <hyperlz/lz/detail/suffix/suffix_tuning.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Counts one X against many Ys on one core. A phrase is a chain of dependent cache misses, so each stage
/// is taken for many parses in turn, and prefetches for the next. Too few Ys are cut into chunks, each
/// parsed from its own start and then corrected.
class interleaved_parse {
 public:
  explicit interleaved_parse(const suffix_index& x) : x_{x} {}

  void run(std::span<const suffix_index> ys, std::span<count_t> counts) {
    std::vector<chunk> chunks;
    for (const suffix_index& y : ys) {
      const std::size_t parts =
          std::clamp<std::size_t>(y.parse.finished / suffix_tuning::least_host_phrases, 1, divide_up(width, ys.size()));
      const auto bound = [&](std::size_t part) { return static_cast<std::uint32_t>(y.text.size() * part / parts); };
      for (std::size_t part = 0; part < parts; ++part) chunks.push_back({&y, bound(part), bound(part + 1)});
    }
    call_tuned([&, this] { parse(chunks); });

    count_t* count = counts.data();
    for (auto part = chunks.begin(); part != chunks.end(); ++count) {
      *count = x_.parse.complexity() + part->phrases;
      for (++part; part != chunks.end() && part->y == (part - 1)->y; ++part) {
        reenter(*part, (part - 1)->exit);
        *count += part->phrases;
      }
    }
  }

 private:
  static constexpr std::size_t width = suffix_tuning::interleaved_parses;

  /// The phrases of Y that start in [entry, end). The next one starts at `exit`.
  struct chunk {
    const suffix_index* y;
    std::uint32_t entry;
    std::uint32_t end;
    std::uint32_t exit = 0;
    count_t phrases = 0;
  };

  struct pair {
    pair_parser parser;
    pair_parser::phrase next{};
    std::uint32_t in_x = 0;
    std::uint32_t end = 0;
    chunk* part = nullptr;
  };

  struct search {
    std::uint64_t key;
    std::uint32_t begin;
    std::uint32_t size;
    std::uint32_t bucket_end;
    std::uint32_t slot;
  };

  HYPERLZ_INLINE void parse(std::span<chunk> chunks) {
    const suffix_index x = x_;  // a copy that no call sees can stay in registers
    for (auto waiting = chunks.begin();;) {
      for (; active_ < width && waiting != chunks.end(); ++waiting) {
        const pair_parser parser{x_, *waiting->y};
        const std::uint32_t start = waiting->exit =
            waiting->entry == 0 ? parser.first_start(alone_, x_) : waiting->entry;
        if (start < waiting->end) pairs_[active_++] = {parser, {0, start, 0}, 0, waiting->end, &*waiting};
      }
      if (active_ == 0) return;
      count_t phrases = 0;
      for (bool any_ended = false; !any_ended; ++phrases) {
        read_phrases(x);
        search_x(x);
        any_ended = end_phrases(x);
      }
      for (std::size_t slot = active_; slot-- > 0;) {
        pair& each = pairs_[slot];
        each.part->phrases += phrases;
        each.part->exit = each.next.start;
        if (each.next.start >= each.end) each = pairs_[--active_];
      }
    }
  }

  void reenter(chunk& part, std::uint32_t entry) {
    const pair_parser parser{x_, *part.y};
    if (entry >= part.end) part = {part.y, entry, part.end};
    parse_race race{part.entry, entry, part.end, part.phrases};
    while (race.is_on()) race.advance(parser.next_start(alone_, x_, race.start()));
    part.phrases = race.phrases;
    if (race.fresh >= part.end) part.exit = race.fresh;
  }

  HYPERLZ_INLINE void read_phrases(const suffix_index& x) {
    for (pair& each : std::span{pairs_}.first(active_)) {
      each.next = each.parser.read(x, each.next.start);
      each.in_x = pair_parser::losing_bound(x);
      __builtin_prefetch(&x.buckets[x.bucket_of(each.next.window)]);
    }
  }

  /// `suffix_index::search_keys` for all parses in step, with no branch that depends on a key.
  HYPERLZ_INLINE void search_x(const suffix_index& x) {
    std::size_t count = 0;
    for (std::uint32_t slot = 0, active = static_cast<std::uint32_t>(active_); slot < active; ++slot) {
      searches_[count].slot = slot;
      count += pair_parser::x_may_win(x, pairs_[slot].next) ? 1U : 0U;
    }
    std::array<search*, width> open;  // NOLINT(*-member-init): written before it is read
    std::size_t open_count = 0;
    for (search& each : std::span{searches_}.first(count)) {
      const std::uint64_t window = pairs_[each.slot].next.window;
      const rank_range bucket = x.bucket_range(window);
      each = {window & x.key_mask, bucket.begin, bucket.end - bucket.begin, bucket.end, each.slot};
      __builtin_prefetch(x.suffixes + each.begin + each.size / 2);
      __builtin_prefetch(x.suffixes + greater(each.begin, 1U) - 1);
      open[open_count] = &each;
      open_count += each.size != 0 ? 1U : 0U;
    }
    while (open_count != 0) {
      const std::span probes{open.data(), open_count};
      open_count = 0;
      for (search* each : probes) {
        const std::uint32_t half = each->size / 2;
        const std::uint32_t before = x.suffixes[each->begin + half] < each->key ? 1 : 0;
        each->begin += (half + 1) & (0 - before);
        each->size = (each->size - before) / 2;
        __builtin_prefetch(x.suffixes + each->begin + each->size / 2);
        open[open_count] = each;
        open_count += each->size != 0 ? 1U : 0U;
      }
    }
    for (const search& each : std::span{searches_}.first(count)) {
      pair& owner = pairs_[each.slot];
      owner.in_x = owner.parser.match_in_x(alone_, x, owner.next, {each.begin, each.bucket_end});
    }
  }

  HYPERLZ_INLINE bool end_phrases(const suffix_index& x) {
    bool any_ended = false;
    for (pair& each : std::span{pairs_}.first(active_)) {
      const std::uint32_t end = each.parser.quick_end_of(x, each.next, each.in_x);
      each.next.start =
          end != pair_parser::unsettled ? end : each.parser.end_across_seam(alone_, x_, each.next, each.in_x);
      each.parser.prefetch(x, each.next.start);
      any_ended |= each.next.start >= each.end;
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
