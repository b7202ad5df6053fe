#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/lz/detail/scan/scan_history.hpp>
#include <hyperlz/lz/scan.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <vector>

namespace hyperlz::detail {

template <packed_text Text>
count_t scan_complexity(const Text& text) {
  return call_tuned([text] {
    count_t phrases = 0;
    for (std::uint32_t phrase = 0; phrase < text.size(); ++phrases) phrase += scan_history(text, phrase, 0, 1) + 1;
    return phrases;
  });
}

class host_scan_index {
 public:
  host_scan_index(const executor_ref& exec, const packed_corpus& items) : items_{&items}, complexities_(items.size()) {
    exec.run(items.size(),
             [&, this](std::size_t item, std::size_t /*lane*/) { complexities_[item] = scan_complexity(items[item]); });
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t /*lane*/) const {
    for (std::size_t row = 0; row < out.rows(); ++row) {
      for (std::size_t column = 0; column < out.columns(); ++column) {
        out(row, column) = scan_complexity(
            joined_sequence{(*items_)[pairs.rows.begin + row], (*items_)[pairs.columns.begin + column]});
      }
    }
  }

 private:
  const packed_corpus* items_;
  std::vector<count_t> complexities_;
};

HYPERLZ_IMPL any_index scan_on_host(const executor_ref& exec, const packed_corpus& items) {
  return any_index::from([&] { return host_scan_index{exec, items}; });
}

}  // namespace hyperlz::detail
