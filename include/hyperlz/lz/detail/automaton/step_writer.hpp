#pragma once

#include <algorithm>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <vector>

namespace hyperlz::detail {

/// Turns items into steps. An item's own matches need an automaton over its own symbols only, which may be few.
template <class Layout>
class step_writer {
  using entry = typename Layout::entry;

 public:
  explicit step_writer(const Layout& layout) : layout_{layout} {}

  parse_summary operator()(const packed_sequence& text, typename Layout::step* steps) {
    own_names_.assign(layout_.width, 0);
    scratch_.resize(std::max(scratch_.size(), Layout::scratch_entries(text.size())));
    Layout own = layout_;
    own.width = 1;
    for (std::uint32_t at = 0; at < text.size(); ++at) {
      entry& name = own_names_[text[at]];
      if (name == 0) name = static_cast<entry>(own.width++);
      scratch_[at] = name;
    }
    table_.resize(own.table_entries(text.size()));
    std::ranges::fill(table_, 0);
    const item_indexer<Layout> indexer{own, text, table_.data(), scratch_.data()};
    const parse_summary parse = indexer.build_table().parse;
    indexer.match_own_start();
    indexer.write_steps(steps);
    return parse;
  }

 private:
  Layout layout_;
  std::vector<entry> own_names_;
  buffer<entry> scratch_;  ///< Starts with the symbols
  buffer<entry> table_;
};

}  // namespace hyperlz::detail
