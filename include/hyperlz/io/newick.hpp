#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/tree.hpp>
#include <hyperlz/io/write_table.hpp>
#include <span>
#include <string>

namespace hyperlz::io {

/// The tree on one line. A name is quoted unless it is only letters, digits and `.-/|`.
inline std::string to_newick(const tree& branches, std::span<const std::string> names) {
  const auto is_plain = [](char symbol) {
    return (symbol >= '0' && symbol <= '9') || ((symbol | 32) >= 'a' && (symbol | 32) <= 'z') ||
           std::string_view{".-/|"}.find(symbol) != std::string_view::npos;
  };
  std::string text;
  const auto enter = [&](std::size_t node) {
    if (!text.empty() && text.back() != '(') text += ',';
    if (!branches.nodes[node].children.empty()) {
      text += '(';
    } else if (!names[node].empty() && std::ranges::all_of(names[node], is_plain)) {
      text += names[node];
    } else {
      text += '\'';
      for (const char symbol : names[node])
        text.append(symbol == '\'' ? 2 : 1, symbol == '\n' || symbol == '\r' ? ' ' : symbol);
      text += '\'';
    }
  };
  branches.walk(enter, [&](std::size_t node) {
    if (!branches.nodes[node].children.empty()) text += ')';
    if (node + 1 < branches.nodes.size()) append_number(text += ':', branches.nodes[node].length);
  });
  return text + ";\n";
}

}  // namespace hyperlz::io
