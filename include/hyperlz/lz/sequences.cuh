#pragma once

#include <concepts>
#include <cstddef>
#include <hyperlz/core/device_view.hpp>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace hyperlz {
namespace gpu {

/// Items end to end in device memory. Item i is the symbols from `offsets[i]` up to `offsets[i + 1]`.
/// It is a view: both arrays must outlive it.
template <symbol Symbol, std::integral Offset>
struct sequences {
  std::span<const Symbol> symbols;
  std::span<const Offset> offsets;

  template <device_array Symbols, device_array Offsets>
  sequences(const Symbols& all_symbols, const Offsets& all_offsets)
      : symbols{detail::raw_pointer(all_symbols.data()), all_symbols.size()},
        offsets{detail::raw_pointer(all_offsets.data()), all_offsets.size()} {}

  [[nodiscard]] std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
};

template <device_array Symbols, device_array Offsets>
sequences(const Symbols&, const Offsets&)
    -> sequences<std::remove_const_t<element_of<Symbols>>, std::remove_const_t<element_of<Offsets>>>;

}  // namespace gpu

namespace detail {

/// The type of the symbols of items in device memory. Other types have none.
template <class Items>
struct device_symbol {};

template <class Symbol, class Offset>
struct device_symbol<gpu::sequences<Symbol, Offset>> {
  using type = Symbol;
};

template <std::ranges::sized_range Items>
  requires requires(const Items& items) { std::ranges::begin(items)->data().get(); }
struct device_symbol<Items> {
  using type = std::remove_const_t<gpu::element_of<std::ranges::range_value_t<Items>>>;
};

template <class Stream>
item_packer make_device_packer(const Stream& queue, std::size_t symbol_bytes);

}  // namespace detail

namespace gpu {

/// Items in device memory: `sequences`, or a range of `thrust::device_vector` with one vector an item.
template <class T>
concept sequence_range = symbol<typename detail::device_symbol<T>::type>;

template <sequence_range Items>
using symbol_of = typename detail::device_symbol<Items>::type;

template <class Columns, class Rows>
concept comparable_range = sequence_range<Columns> && std::same_as<symbol_of<Columns>, symbol_of<Rows>>;

}  // namespace gpu

namespace detail {

/// Of all that lies on the device, only the offsets come to the host, which plans by the items' lengths.
template <class Symbol, class Offset>
std::vector<item_view> views_on(const gpu::stream& queue, const gpu::sequences<Symbol, Offset>& items) {
  if (!items.symbols.empty()) queue.require_reach(items.symbols.data(), "the symbols");
  std::vector<Offset> offsets(items.offsets.size());
  queue.copy(offsets.data(), items.offsets.data(), items.offsets.size_bytes());
  queue.wait();
  std::vector<item_view> views(items.size());
  for (std::size_t item = 0; item < views.size(); ++item) {
    // A negative offset becomes too large.
    const auto begin = static_cast<std::size_t>(offsets[item]);
    const auto end = static_cast<std::size_t>(offsets[item + 1]);
    if (end < begin || end > items.symbols.size()) {
      throw input_error{"item " + std::to_string(item) + " has the offsets " + std::to_string(offsets[item]) + " and " +
                        std::to_string(offsets[item + 1]) + ", which are no range of the " +
                        std::to_string(items.symbols.size()) + " symbols"};
    }
    views[item] = view_of(items.symbols.data() + begin, end - begin, item);
  }
  return views;
}

template <std::ranges::sized_range Vectors>
std::vector<item_view> views_on(const gpu::stream& queue, const Vectors& items) {
  std::vector<item_view> views;
  for (const auto& item : items) {
    if (item.size() != 0) queue.require_reach(item.data().get(), "the symbols");
    views.push_back(view_of(item.data().get(), item.size(), views.size()));
  }
  return views;
}

/// Waits for the caller's stream first.
template <gpu::sequence_range Items>
item_list list_on(const gpu::device_ref& devices, const Items& items) {
  devices.caller().wait();
  return {views_on(devices.queue(0), items), make_device_packer(devices.queue(0), sizeof(gpu::symbol_of<Items>))};
}

template <sequence_range Items>
item_list list_on(const gpu::device_ref& devices, const Items& items) {
  devices.caller().wait();
  return list_of(items);
}

}  // namespace detail
}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_CUDA
#include <hyperlz/lz/detail/text/device_packer.cuh>
#endif
