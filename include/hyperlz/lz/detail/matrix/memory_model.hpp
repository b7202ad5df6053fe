#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <hyperlz/lz/detail/matrix/tiling.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

struct item_totals {
  std::size_t items = 0;
  std::size_t symbols = 0;
  std::size_t longest = 0;
  std::size_t segments = 0;

  [[nodiscard]] std::uint64_t work() const { return symbols + pair_overhead * items; }

  friend item_totals operator+(const item_totals& a, const item_totals& b) {
    return {a.items + b.items, a.symbols + b.symbols, std::max(a.longest, b.longest), a.segments + b.segments};
  }
};

/// What items need when they are packed and indexed together, against what is allowed.
class memory_model {
 public:
  /// The searcher must outlive this.
  template <executor Executor, searcher<Executor> Searcher>
  memory_model(Executor& exec, const communicator& peers, const Searcher& search, std::size_t symbol_bytes)
      : of_index_{[&search](const job_size& job) { return memory_of(search, job); }},
        symbol_bytes_{symbol_bytes},
        alphabet_{std::size_t{1} << (8 * symbol_bytes)},
        lanes_{peers.most(exec.lanes())},
        on_device_{device_executor<Executor>} {
    if constexpr (device_executor<Executor>) device_budget = peers.least(exec.memory_limit());
  }

  /// Takes a pass over the items to find their real alphabet, which only a job that does not fit repays.
  template <executor Executor, symbol Symbol>
  void measure_alphabet(Executor& exec, std::span<const std::span<const Symbol>> rows,
                        std::span<const std::span<const Symbol>> columns = {}) {
    std::vector<std::span<const Symbol>> items{rows.begin(), rows.end()};
    items.insert(items.end(), columns.begin(), columns.end());
    alphabet_ = alphabet<Symbol>{exec, item_pieces<Symbol>{items}}.size();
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
    return of_index_(
        {set.items, set.symbols, set.longest, set.segments, std::min(alphabet_, set.symbols), lanes_, on_device_});
  }

  std::function<index_memory(const job_size&)> of_index_;
  std::size_t symbol_bytes_;
  std::size_t alphabet_;
  std::size_t lanes_;
  bool on_device_;
};

}  // namespace hyperlz::detail
