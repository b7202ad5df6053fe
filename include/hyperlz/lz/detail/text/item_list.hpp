#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/lz/packed_corpus.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// What can be done with items of one symbol type, in host or in device memory.
struct item_packer {
  std::size_t symbol_bytes = 1;
  /// The result lies where the items do, unless it is wanted `on_host`.
  std::function<packed_corpus(const executor_ref& host, std::span<const item_view>, bool on_host)> pack;
  std::function<std::size_t(const executor_ref& host, std::span<const item_view>)> alphabet_size;
  /// Only for items on a device.
  std::function<std::vector<std::byte>(const item_view&)> copy_to_host{};
};

/// A caller's items, wherever they are.
struct item_list {
  std::vector<item_view> items;
  item_packer packer;

  void add_to(digest& sum) const {
    sum.add(items.size());
    for (const item_view& item : items) {
      const std::vector<std::byte> copy = packer.copy_to_host ? packer.copy_to_host(item) : std::vector<std::byte>{};
      sum.add(std::span{packer.copy_to_host ? copy.data() : item.symbols, item.size() * packer.symbol_bytes});
    }
  }
};

template <class Symbol>
item_packer make_host_packer() {
  return {sizeof(Symbol),
          [](const executor_ref& host, std::span<const item_view> items, bool /*on_host*/) {
            return pack_on_host<Symbol>(host, items);
          },
          alphabet_size_on_host<Symbol>};
}

template <sequence_range Items>
item_list list_of(const Items& items) {
  return {views_of(items), make_host_packer<unsigned_symbol<symbol_of<Items>>>()};
}

}  // namespace hyperlz::detail
