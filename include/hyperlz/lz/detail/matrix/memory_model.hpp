#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/lz/detail/matrix/matrix_backend.hpp>
#include <hyperlz/lz/detail/matrix/matrix_tuning.hpp>
#include <hyperlz/lz/detail/text/item_list.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

struct item_totals {
  std::size_t items = 0;
  std::size_t symbols = 0;
  std::size_t longest = 0;
  std::size_t segments = 0;

  [[nodiscard]] std::uint64_t work() const { return symbols + matrix_tuning::pair_overhead * items; }

  friend item_totals operator+(const item_totals& a, const item_totals& b) {
    return {a.items + b.items, a.symbols + b.symbols, std::max(a.longest, b.longest), a.segments + b.segments};
  }
};

/// What items need when they are packed and indexed together, against what is allowed.
class memory_model {
 public:
  /// The backend must outlive this.
  memory_model(const matrix_backend& backend, const communicator& peers, std::size_t symbol_bytes)
      : backend_{&backend},
        symbol_bytes_{symbol_bytes},
        alphabet_{std::size_t{1} << (8 * symbol_bytes)},
        lanes_{peers.most(backend.lanes.lanes())},
        on_device_{backend.device_memory.has_value()} {
    if (on_device_) device_budget = peers.least(*backend.device_memory);
  }

  /// Takes a pass over the items to find their real alphabet, which only a job that does not fit repays.
  void measure_alphabet(const item_list& rows, const item_list* columns = nullptr) {
    std::vector<item_view> items = rows.items;
    if (columns != nullptr) items.insert(items.end(), columns->items.begin(), columns->items.end());
    alphabet_ = rows.packer.alphabet_size(backend_->host, items);
  }

  [[nodiscard]] std::size_t host_needs(const item_totals& set) const {
    return set.symbols * symbol_bytes_ + set.items * 320 + of_index(set).host;
  }

  [[nodiscard]] std::size_t device_needs(const item_totals& set) const {
    const std::size_t counts = std::min<std::size_t>(set.items * set.items * sizeof(count_t), 48U << 20);
    return on_device_ ? set.symbols * symbol_bytes_ + counts + of_index(set).device : 0;
  }

  [[nodiscard]] bool fits(const item_totals& set) const {
    return host_needs(set) <= host_budget && device_needs(set) <= device_budget;
  }

  void require(const item_totals& set) const {
    if (fits(set)) return;
    const bool host_is_short = host_needs(set) > host_budget;
    throw limit_error{"the longest items need " +
                      describe_bytes(static_cast<double>(host_is_short ? host_needs(set) : device_needs(set))) +
                      " of " + (host_is_short ? "host" : "device") + " memory, but only " +
                      describe_bytes(static_cast<double>(host_is_short ? host_budget : device_budget)) +
                      " is left for them"};
  }

  std::size_t host_budget = unlimited;
  std::size_t device_budget = unlimited;

 private:
  [[nodiscard]] index_memory of_index(const item_totals& set) const {
    return backend_->memory(
        {set.items, set.symbols, set.longest, set.segments, std::min(alphabet_, set.symbols), lanes_, on_device_});
  }

  const matrix_backend* backend_;
  std::size_t symbol_bytes_;
  std::size_t alphabet_;
  std::size_t lanes_;
  bool on_device_;
};

}  // namespace hyperlz::detail
