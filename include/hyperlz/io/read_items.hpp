#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/fasta.hpp>
#include <hyperlz/io/item_set.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <hyperlz/io/sources.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz::io {

enum class item_format : std::uint8_t {
  by_extension,  ///< FASTA if the name says so, and otherwise one item; `.gz` is expanded
  bytes,         ///< One item, exactly as stored
  lines,         ///< One item a line that is not blank
  fasta,
};

inline bool is_fasta_name(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 8> extensions{".fasta", ".fa", ".fna", ".faa", ".ffn", ".frn", ".fas", ".fsa"};
  return std::ranges::find(extensions, detail::format_extension(path)) != extensions.end();
}

/// Items are named `name:line`.
inline item_set read_lines(const source& file) {
  line_reader lines{file.path};
  item_set items;
  while (const auto line = lines.next()) {
    if (!detail::trimmed(*line).empty())
      items.add(std::string{*line}, file.name + ":" + std::to_string(lines.number()));
  }
  return items;
}

inline item_set read_items(const source& file, item_format format) {
  const bool by_extension = format == item_format::by_extension;
  item_set items;
  if (format == item_format::lines) return read_lines(file);
  if (format == item_format::fasta || (by_extension && is_fasta_name(file.path))) {
    items = read_fasta(file.path);
    if (items.size() != 0) return items;
    items.add({}, file.name);
  } else {
    const bool expand = by_extension && detail::is_gzip_name(file.path);
    items.add(input_file{file.path, expand ? compression::may_gzip : compression::none}.read_item(), file.name);
  }
  return items;
}

/// Reads the files at once, and gives their items in order.
template <executor Executor>
item_set read_items(Executor&& exec, std::span<const source> files, item_format format = item_format::by_extension) {
  std::vector<item_set> parts(files.size());
  exec.run(files.size(),
           [&](std::size_t file, std::size_t /*lane*/) { parts[file] = read_items(files[file], format); });
  item_set items;
  for (std::size_t file = 0; file < files.size(); ++file) {
    item_set& part = parts[file];
    for (std::size_t item = 0; item < part.size(); ++item) {
      items.add(std::move(part.sequences[item]), std::move(part.names[item]), files[file].label);
    }
  }
  return items;
}

}  // namespace hyperlz::io
