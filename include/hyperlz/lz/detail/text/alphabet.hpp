#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/detail/text/item_view.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Items cut into tasks of about equal size: a long item spans several, and short ones share one.
template <std::unsigned_integral Symbol>
class item_pieces {
 public:
  struct piece {
    std::size_t item;
    std::size_t offset;  ///< A multiple of 64, so that pieces pack into separate words
    symbol_span<Symbol> symbols;
  };

  explicit item_pieces(std::span<const item_view> items) {
    constexpr std::size_t task_symbols = std::size_t{1} << 16;
    std::size_t in_task = task_symbols;
    for (std::size_t item = 0; item < items.size(); ++item) {
      for (std::size_t offset = 0; offset < items[item].size(); offset += task_symbols) {
        if (in_task >= task_symbols) {
          task_starts_.push_back(pieces_.size());
          in_task = 0;
        }
        const std::size_t size = std::min(task_symbols, items[item].size() - offset);
        pieces_.push_back({item, offset, symbol_span<Symbol>{items[item]}.subspan(offset, size)});
        in_task += size;
        symbols_ += size;
      }
    }
    task_starts_.push_back(pieces_.size());
  }

  [[nodiscard]] std::size_t symbols() const { return symbols_; }
  [[nodiscard]] std::span<const piece> all() const { return pieces_; }

  template <std::invocable<const piece&, std::size_t> Visitor>
  void visit(const executor_ref& exec, const Visitor& visitor) const {
    exec.run(task_starts_.size() - 1, [&, this](std::size_t task, std::size_t lane) {
      for (std::size_t at = task_starts_[task]; at < task_starts_[task + 1]; ++at) visitor(pieces_[at], lane);
    });
  }

 private:
  std::vector<piece> pieces_;
  std::vector<std::size_t> task_starts_;
  std::size_t symbols_ = 0;
};

/// Ranks the symbols that occur: by a table where their values are small, and otherwise by sorting.
template <std::unsigned_integral Symbol>
class alphabet {
 public:
  alphabet(const executor_ref& exec, const item_pieces<Symbol>& pieces) {
    const std::size_t range = value_range(pieces);
    if (range <= std::max<std::size_t>(256, pieces.symbols() / exec.lanes())) {
      tabulate(exec, pieces, range);
    } else {
      sort(pieces);
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  std::uint32_t operator()(Symbol symbol) const {
    if (sizeof(Symbol) == 1 || sorted_.empty()) return ranks_[symbol];
    return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted_, symbol) - sorted_.begin());
  }

 private:
  static std::size_t value_range(const item_pieces<Symbol>& pieces) {
    std::uint32_t largest = 255;
    if constexpr (sizeof(Symbol) > 1) {
      for (const auto& piece : pieces.all()) {
        for (std::size_t at = 0; at < piece.symbols.size(); ++at)
          largest = std::max<std::uint32_t>(largest, piece.symbols[at]);
      }
    }
    return std::size_t{largest} + 1;
  }

  void tabulate(const executor_ref& exec, const item_pieces<Symbol>& pieces, std::size_t range) {
    const std::size_t stride = range + 64;  // keeps lanes off each other's cache lines
    std::vector<std::uint8_t> seen(stride * exec.lanes());
    pieces.visit(exec, [&](const auto& piece, std::size_t lane) {
      std::uint8_t* marks = &seen[lane * stride];
      const symbol_span<Symbol> symbols = piece.symbols;
      std::size_t at = 0;
      for (; at + 8 <= symbols.size(); at += 8) unrolled<8>([&](std::size_t next) { marks[symbols[at + next]] = 1; });
      for (; at < symbols.size(); ++at) marks[symbols[at]] = 1;
    });
    for (std::size_t lane = 1; lane < exec.lanes(); ++lane) {
      for (std::size_t value = 0; value < range; ++value) seen[value] |= seen[lane * stride + value];
    }
    ranks_.resize(range);
    std::size_t rank = 0;
    for (std::size_t value = 0; value < range; ++value) {
      ranks_[value] = static_cast<std::uint32_t>(rank);
      rank += seen[value];
    }
    size_ = rank;
  }

  void sort(const item_pieces<Symbol>& pieces) {
    const auto drop_repeats = [&, this] {
      std::ranges::sort(sorted_);
      sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
      size_ = sorted_.size();
    };
    for (const auto& piece : pieces.all()) {
      for (std::size_t at = 0; at < piece.symbols.size(); ++at) sorted_.push_back(piece.symbols[at]);
      if (sorted_.size() > 2 * size_ + 4096) drop_repeats();
    }
    drop_repeats();
  }

  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> sorted_;
  std::size_t size_ = 0;
};

}  // namespace hyperlz::detail
