#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/text/matching.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <vector>

namespace hyperlz {
namespace detail {

/// The longest match of text[phrase..] that starts earlier. The history is read a word at a time, and the
/// caller takes every `workers`-th word from the `worker`-th on.
template <packed_text Text>
HYPERLZ_HOST_DEVICE std::uint32_t scan_history(const Text& text, std::uint32_t phrase, std::uint32_t worker,
                                               std::uint32_t workers) {
  const packing format = text.format;
  const std::uint64_t head = text.window(phrase);
  const std::uint64_t first = format.repeat(static_cast<std::uint32_t>(head >> (64 - format.bits())));
  const std::uint64_t second = format.repeat(static_cast<std::uint32_t>(head << format.bits() >> (64 - format.bits())));
  one_thread alone;
  std::uint32_t longest = 0;
  for (std::uint32_t word = worker * format.per_word(); word < phrase; word += workers * format.per_word()) {
    const std::uint64_t window = text.window(word);
    // Once one symbol has matched, a better start must match two. The last field's second is unseen.
    const std::uint64_t next = longest == 0 ? 0 : ((window ^ second) & format.first_fields(64)) << format.bits();
    std::uint64_t starts = format.zero_fields((window ^ first) | next) & format.first_fields(phrase - word);
    for (; starts != 0; starts &= starts - 1) {
      const std::uint32_t start = word + format.first_set(starts & (0 - starts));
      longest = greater(longest, common_prefix(alone, text, start, text, phrase));
      if (phrase + longest == text.size()) return longest;
    }
  }
  return longest;
}

template <packed_text Text>
count_t scan_complexity(const Text& text) {
  return call_tuned([text] {
    count_t phrases = 0;
    for (std::uint32_t phrase = 0; phrase < text.size(); ++phrases) phrase += scan_history(text, phrase, 0, 1) + 1;
    return phrases;
  });
}

class host_scan_index {
 public:
  template <executor Executor>
  host_scan_index(Executor& exec, const packed_corpus& items) : items_{&items}, complexities_(items.size()) {
    exec.run(items.size(),
             [&, this](std::size_t item, std::size_t /*lane*/) { complexities_[item] = scan_complexity(items[item]); });
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t /*lane*/) const {
    for (std::size_t row = 0; row < out.rows(); ++row) {
      for (std::size_t column = 0; column < out.columns(); ++column) {
        out(row, column) = scan_complexity(
            joined_sequence{(*items_)[pairs.rows.begin + row], (*items_)[pairs.columns.begin + column]});
      }
    }
  }

 private:
  const packed_corpus* items_;
  std::vector<count_t> complexities_;
};

template <class Executor>
class device_scan_index;

}  // namespace detail

/// The published algorithm: each concatenation is parsed afresh, and each phrase searches the whole history.
/// Quadratic in the length of the items. It is here as a baseline.
struct scan {
  [[nodiscard]] static index_memory memory(const job_size& job) {
    return {.device = job.on_device ? 256 * job.items : 0};
  }

  template <executor Executor>
  [[nodiscard]] auto index(Executor& exec, const packed_corpus& items) const {
    return detail::host_or_device<Executor, detail::host_scan_index, detail::device_scan_index<Executor>>{exec, items};
  }
};

}  // namespace hyperlz
