#pragma once

#include <cstddef>
#include <functional>
#include <hyperlz/lz/packed_corpus.hpp>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// What can be done with items in device memory.
struct device_packer {
  /// The result is in host memory only if asked for.
  std::function<packed_corpus(std::span<const item_view>, bool to_host)> pack;
  std::function<std::size_t(std::span<const item_view>)> alphabet_size;
  std::function<std::vector<std::byte>(const item_view&)> to_host;
};

/// A caller's items, wherever they are.
struct item_list {
  std::vector<item_view> items;
  std::size_t symbol_bytes = 1;
  std::optional<device_packer> on_device{};

  // These two take any items that lie where this list's do.

  [[nodiscard]] packed_corpus pack(const executor_ref& host, std::span<const item_view> some, bool to_host) const {
    return on_device ? on_device->pack(some, to_host) : pack_on_host(host, some, symbol_bytes);
  }

  [[nodiscard]] std::size_t alphabet_size(const executor_ref& host, std::span<const item_view> some) const {
    return on_device ? on_device->alphabet_size(some) : alphabet_size_on_host(host, some, symbol_bytes);
  }

  void add_to(digest& sum) const {
    sum.add(items.size());
    for (const item_view& item : items) {
      const std::vector<std::byte> copy = on_device ? on_device->to_host(item) : std::vector<std::byte>{};
      sum.add(std::span{on_device ? copy.data() : item.symbols, item.size() * symbol_bytes});
    }
  }
};

template <sequence_range Items>
item_list list_of(const Items& items) {
  return {views_of(items), sizeof(symbol_of<Items>)};
}

}  // namespace hyperlz::detail
