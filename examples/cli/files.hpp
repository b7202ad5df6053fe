#pragma once

#include <cstdint>
#include <filesystem>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/io/item_set.hpp>
#include <hyperlz/io/write_npy.hpp>
#include <hyperlz/io/write_table.hpp>
#include <span>
#include <string>

#include "settings.hpp"

// The files that a command reads and writes.
namespace hyperlz::cli {

enum class table_format : std::uint8_t { csv, tsv, npy };

/// From the extension. Also checks that the file can be written, so that a long job does not fail at its end.
table_format plan_table(const std::filesystem::path& output);

/// Refuses a set with no items, and one that holds the output file.
io::item_set load_items(thread_pool& pool, const settings& options, std::span<const std::filesystem::path> inputs);

/// Such as "34 items, 562301 symbols".
std::string describe(const io::item_set& items);

template <class Number>
void save_matrix(thread_pool& pool, const std::filesystem::path& output, table_format format,
                 matrix_view<const Number> values, std::span<const std::string> row_names,
                 std::span<const std::string> column_names) {
  io::output_file file{output};
  if (format == table_format::npy) {
    io::write_npy(file, values);
  } else {
    io::write_table(pool, file, values, row_names, column_names, format == table_format::tsv ? '\t' : ',');
  }
  file.commit();
}

}  // namespace hyperlz::cli
