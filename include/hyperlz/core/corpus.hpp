#pragma once

#include <cstddef>
#include <hyperlz/core/sequence.hpp>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace hyperlz {

/// The simplest `sequence_range`: items that own their symbols. `corpus texts{"one", "two"}` holds bytes.
template <symbol Symbol = char>
class corpus {
 public:
  using item = std::conditional_t<std::is_same_v<Symbol, char>, std::string, std::vector<Symbol>>;

  corpus() = default;
  corpus(std::initializer_list<item> items) : items_{items} {}

  void push_back(item symbols) { items_.push_back(std::move(symbols)); }

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  const item& operator[](std::size_t index) const { return items_[index]; }

  /// The number of symbols in all items.
  [[nodiscard]] std::size_t symbols() const {
    std::size_t total = 0;
    for (const item& each : items_) total += each.size();
    return total;
  }

  friend bool operator==(const corpus&, const corpus&) = default;

 private:
  std::vector<item> items_;
};

template <std::convertible_to<std::string_view>... Texts>
corpus(Texts...) -> corpus<char>;

}  // namespace hyperlz
