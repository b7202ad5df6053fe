#pragma once

#include <cstdint>
#include <filesystem>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/io/archive.hpp>
#include <hyperlz/io/journal.hpp>
#include <hyperlz/lz/neighbor_table.hpp>
#include <vector>

namespace hyperlz::cli {

/// Saves a search for neighbors as it goes. A block's record holds those of its entries that entered the table,
/// which are fewer with each block, and taking them again rebuilds the table.
class partial_neighbors {
 public:
  partial_neighbors(const std::filesystem::path& output, std::uint64_t fingerprint, neighbor_table& table)
      : table_{&table},
        journal_{io::journal::lock{output}, fingerprint,
                 [this](const tile& /*block*/, std::string_view saved) { return restore(saved); }} {}

  [[nodiscard]] const io::journal& progress() const { return journal_; }

  /// Call once the table has taken the block.
  void save(const tile& block) {
    entries kept;
    for (std::size_t row = block.rows.begin; row < block.rows.end; ++row) {
      for (std::size_t rank = 0; rank < table_->indexes.columns(); ++rank) {
        const std::uint32_t column = table_->indexes(row, rank);
        if (!block.columns.contains({column, column + std::size_t{1}})) continue;
        kept.rows.push_back(row);
        kept.columns.push_back(column);
        kept.distances.push_back(table_->distances(row, rank));
      }
    }
    io::archive<false> out;
    out(kept.rows, kept.columns, kept.distances);
    journal_.add(block, out.bytes());
  }

 private:
  struct entries {
    std::vector<std::uint64_t> rows;
    std::vector<std::uint32_t> columns;
    std::vector<double> distances;
  };

  bool restore(std::string_view saved) {
    entries kept;
    io::archive<true> in{std::string{saved}, "the partial result is damaged; delete it"};
    in(kept.rows, kept.columns, kept.distances);
    in.require(kept.columns.size() == kept.rows.size() && kept.distances.size() == kept.rows.size());
    for (std::size_t at = 0; at < kept.rows.size(); ++at) {
      in.require(kept.rows[at] < table_->indexes.rows());
      table_->take(serial{},
                   {{kept.rows[at], kept.rows[at] + 1}, {kept.columns[at], kept.columns[at] + std::size_t{1}}},
                   {&kept.distances[at], 1, 1});
    }
    return true;
  }

  neighbor_table* table_;
  io::journal journal_;
};

}  // namespace hyperlz::cli
