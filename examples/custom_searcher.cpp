// A searcher of your own indexes the items once and then counts tiles of pairs. The library does the tiling,
// the threads, the progress and the distances.

#include <hyperlz/hyperlz.hpp>
#include <iostream>
#include <string>
#include <vector>

/// Looks each phrase up with std::u32string::find.
struct find_searcher {
  struct text_index {
    std::vector<std::u32string> texts;

    static hyperlz::count_t parse(const std::u32string& text) {
      hyperlz::count_t phrases = 0;
      for (std::size_t start = 0, length = 1; start < text.size(); start += length, length = 1, ++phrases) {
        while (start + length < text.size() && text.find(text.data() + start, 0, length) < start) ++length;
      }
      return phrases;
    }

    [[nodiscard]] std::vector<hyperlz::count_t> complexities() const {
      std::vector<hyperlz::count_t> counts(texts.size());
      std::ranges::transform(texts, counts.begin(), parse);
      return counts;
    }

    void count(const hyperlz::tile& pairs, hyperlz::matrix_view<hyperlz::count_t> out, std::size_t /*lane*/) const {
      for (std::size_t row = 0; row < out.rows(); ++row) {
        for (std::size_t column = 0; column < out.columns(); ++column) {
          out(row, column) = parse(texts[pairs.rows.begin + row] + texts[pairs.columns.begin + column]);
        }
      }
    }
  };

  static text_index index(hyperlz::executor auto& /*exec*/, const hyperlz::packed_corpus& items) {
    text_index result{std::vector<std::u32string>(items.size())};
    for (std::size_t item = 0; item < items.size(); ++item) {
      for (std::uint32_t at = 0; at < items[item].size(); ++at) result.texts[item] += char32_t{items[item][at]};
    }
    return result;
  }
};

int main() {
  const hyperlz::corpus words{"banana", "bandana", "ananas", ""};
  hyperlz::thread_pool exec;

  const auto mine = hyperlz::distance_matrix(exec, words, hyperlz::lzd{}, find_searcher{});

  std::cout << "d(banana, bandana) = " << mine(0, 1) << '\n';
  return mine == hyperlz::distance_matrix(exec, words) ? 0 : 1;
}
