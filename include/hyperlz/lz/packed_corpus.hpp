#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/detail/text/item_view.hpp>
#include <hyperlz/lz/packed_sequence.hpp>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz {

class packed_corpus;

namespace detail {

class corpus_builder;

template <class Symbol>
packed_corpus pack_on_host(const executor_ref& exec, std::span<const item_view> items);

template <class Symbol>
std::size_t alphabet_size_on_host(const executor_ref& exec, std::span<const item_view> items);

}  // namespace detail

/// What searchers see of a job: its items over one dense alphabet, whatever type their symbols had.
class packed_corpus {
 public:
  template <executor Executor, sequence_range Items>
  packed_corpus(Executor& exec, const Items& items)
      : packed_corpus{detail::pack_on_host<detail::unsigned_symbol<symbol_of<Items>>>(detail::host_of(exec),
                                                                                      detail::views_of(items))} {}

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::size_t alphabet_size() const { return alphabet_size_; }
  [[nodiscard]] packing format() const { return format_; }

  /// The storage of all items, for copying to a device in one piece.
  [[nodiscard]] std::span<const std::uint64_t> words() const { return {words_.get(), word_count_}; }

  /// Whether `words()` lie in device memory. The host can then read only the items' sizes.
  [[nodiscard]] bool is_on_device() const { return is_on_device_; }

  /// An item as it lies in a copy of `words()`.
  [[nodiscard]] packed_sequence item_in(const std::uint64_t* copy, std::size_t index) const {
    return {copy + places_[index].first_word, places_[index].length, format_};
  }

  packed_sequence operator[](std::size_t index) const { return item_in(words_.get(), index); }

 private:
  friend class detail::corpus_builder;

  struct place {
    std::size_t first_word;
    std::uint32_t length;
  };

  packed_corpus() = default;

  std::size_t alphabet_size_ = 0;
  packing format_;
  std::vector<place> places_;
  std::shared_ptr<const std::uint64_t> words_;
  std::size_t word_count_ = 0;
  bool is_on_device_ = false;
};

namespace detail {

/// Lays a corpus out, and then takes the memory that holds its words.
class corpus_builder {
 public:
  corpus_builder(std::span<const item_view> items, std::size_t alphabet_size) {
    corpus_.alphabet_size_ = alphabet_size;
    corpus_.format_ = packing{alphabet_size};
    corpus_.places_.reserve(items.size());
    for (const item_view& item : items) {
      corpus_.places_.push_back({corpus_.word_count_, static_cast<std::uint32_t>(item.size())});
      corpus_.word_count_ += corpus_.format_.words_for(item.size());
    }
  }

  /// For a copy of its words in other memory.
  explicit corpus_builder(packed_corpus original) : corpus_{std::move(original)} {}

  [[nodiscard]] packing format() const { return corpus_.format_; }
  [[nodiscard]] std::size_t word_count() const { return corpus_.word_count_; }
  [[nodiscard]] std::size_t first_word(std::size_t item) const { return corpus_.places_[item].first_word; }

  template <class Words>
  packed_corpus finish(Words words, bool is_on_device) && {
    const auto owner = std::make_shared<const Words>(std::move(words));
    corpus_.words_ = {owner, owner->data()};
    corpus_.is_on_device_ = is_on_device;
    return std::move(corpus_);
  }

 private:
  packed_corpus corpus_;
};

}  // namespace detail
}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED
#include <hyperlz/lz/detail/text/packing_impl.hpp>
#endif
