#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/tile.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace hyperlz::detail {

/// Moves the values that satisfy `goes_first` to the front, with no branch to mispredict. Returns their number.
/// `spare` has room for all.
template <class T, std::predicate<const T&> Predicate>
std::size_t gather_first(std::span<T> values, T* spare, const Predicate& goes_first) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const T value = values[at];
    values[count] = value;
    spare[at - count] = value;
    count += goes_first(value) ? 1U : 0U;
  }
  std::copy_n(spare, values.size() - count, values.data() + count);
  return count;
}

/// Puts first the values whose key is below `pivot`. If they are few, those equal to it come next, so that many equal
/// keys cannot stall a search. Returns where those lie, which are then in their sorted places.
template <class T, std::invocable<const T&> Key>
item_range split_at(std::span<T> values, std::invoke_result_t<Key, const T&> pivot, T* spare, const Key& key) {
  const std::size_t below = gather_first(values, spare, [&](const T& value) { return key(value) < pivot; });
  if (below > values.size() / 8) return {below, below};
  return {below,
          below + gather_first(values.subspan(below), spare, [&](const T& value) { return !(pivot < key(value)); })};
}

/// `std::nth_element` by a key, but quicker for keys in no order.
template <class T, std::invocable<const T&> Key>
void select_nth(std::span<T> values, std::size_t nth, T* spare, const Key& key) {
  for (std::size_t round = 0; values.size() > 1; ++round) {
    // Keys laid out against the choice of pivots would take quadratic time.
    if (round == 64)
      return std::sort(values.begin(), values.end(), [&](const T& a, const T& b) { return key(a) < key(b); });
    const auto first = key(values[values.size() / 5]);
    const auto second = key(values[values.size() / 2]);
    const auto pivot = std::clamp(key(values[values.size() * 5 / 6]), std::min(first, second), std::max(first, second));
    const item_range equal = split_at(values, pivot, spare, key);
    if (nth < equal.begin) {
      values = values.first(equal.begin);
      continue;
    }
    if (nth < equal.end) return;
    values = values.subspan(equal.end);
    nth -= equal.end;
  }
}

}  // namespace hyperlz::detail
