#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <hyperlz/core/digest.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Rows and then columns, with each set of equal items taken once. They stand in the order of their first copies.
struct distinct_items {
  static constexpr std::uint8_t in_rows = 1;
  static constexpr std::uint8_t in_columns = 2;

  item_list list;
  std::vector<std::uint8_t> sides;  ///< With no columns, each is on both
  std::size_t rows;
  bool is_square;

  distinct_items(const executor_ref& exec, const item_list& given, const item_list* columns)
      : list{{}, given.packer}, rows{given.items.size()}, is_square{columns == nullptr} {
    std::vector<item_view> all = given.items;
    if (columns != nullptr) all.insert(all.end(), columns->items.begin(), columns->items.end());
    if (all.size() > UINT32_MAX) throw limit_error{"there are more than " + std::to_string(UINT32_MAX) + " items"};
    const auto bytes_of = [&, this](std::size_t item) {
      return std::span{all[item].symbols, all[item].size() * list.packer.symbol_bytes};
    };
    std::vector<std::pair<std::uint64_t, std::uint32_t>> hashed(all.size());
    exec.run(divide_up(all.size(), run), [&](std::size_t task, std::size_t /*lane*/) {
      for (std::size_t item = task * run; item < std::min(all.size(), (task + 1) * run); ++item) {
        digest sum;
        sum.add(bytes_of(item));
        hashed[item] = {sum.value(), static_cast<std::uint32_t>(item)};
      }
    });
    std::ranges::sort(hashed);
    std::vector<std::uint32_t> number(all.size());
    for (std::size_t at = 0, alike = 0; at < hashed.size(); ++at) {
      if (hashed[at].first != hashed[alike].first) alike = at;
      std::size_t first = alike;
      while (first != at && !std::ranges::equal(bytes_of(hashed[first].second), bytes_of(hashed[at].second))) ++first;
      number[hashed[at].second] = hashed[first].second;
    }
    for (std::size_t item = 0; item < all.size(); ++item) {
      if (number[item] == item) {
        list.items.push_back(all[item]);
        sides.push_back(0);
        starts_.push_back(0);
      }
      number[item] = number[item] == item ? static_cast<std::uint32_t>(size() - 1) : number[number[item]];
      sides[number[item]] |= is_square ? in_rows | in_columns : item < rows ? in_rows : in_columns;
      ++starts_[number[item]];
    }
    starts_.push_back(0);
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    copies_.resize(all.size());
    for (std::size_t item = all.size(); item-- != 0;)
      copies_[--starts_[number[item]]] = static_cast<std::uint32_t>(item);
  }

  [[nodiscard]] std::size_t size() const { return list.items.size(); }
  [[nodiscard]] std::size_t length(std::size_t item) const { return list.items[item].size(); }

  /// Ascending. A column's number counts on from the rows.
  [[nodiscard]] std::span<const std::uint32_t> copies_of(std::size_t item) const {
    return std::span{copies_}.subspan(starts_[item], starts_[item + 1] - starts_[item]);
  }

  /// Whether one is a row and the other a column.
  [[nodiscard]] bool may_pair(std::size_t one, std::size_t other) const {
    return (sides[one] | sides[other]) == (in_rows | in_columns);
  }

  [[nodiscard]] item_list some(std::span<const std::uint32_t> chosen) const {
    item_list part{{}, list.packer};
    for (const std::uint32_t item : chosen) part.items.push_back(list.items[item]);
    return part;
  }

 private:
  static constexpr std::size_t run = 256;

  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> copies_;
};

}  // namespace hyperlz::detail
