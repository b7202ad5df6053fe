#include "files.hpp"

#include <hyperlz/io/read_items.hpp>
#include <set>
#include <system_error>
#include <vector>

#include "report.hpp"

namespace hyperlz::cli {

table_format plan_table(const std::filesystem::path& output) {
  const std::string extension = detail::lower_case(output.extension().string());
  if (!extension.empty() && extension != ".csv" && extension != ".tsv" && extension != ".npy") {
    throw input_error{output.string() + ": the extension picks the format, and must be .csv, .tsv or .npy"};
  }
  // Opening a pipe twice would end its reader's input.
  if (!std::filesystem::is_fifo(output)) const io::output_file trial{output};
  if (extension == ".npy") return table_format::npy;
  return extension == ".tsv" ? table_format::tsv : table_format::csv;
}

io::item_set load_items(thread_pool& pool, const settings& options, std::span<const std::filesystem::path> inputs) {
  const std::vector<io::source> sources = io::list_sources(inputs);
  if (std::filesystem::is_regular_file(options.output)) {
    for (const io::source& source : sources) {
      std::error_code missing;
      if (std::filesystem::equivalent(source.path, options.output, missing)) {
        throw input_error{options.output.string() + " is one of the inputs; write the result elsewhere"};
      }
    }
  }
  io::item_set items = io::read_items(pool, sources, options.format);
  if (items.size() == 0) throw input_error{inputs.front().string() + ": there are no items"};
  return items;
}

std::string describe(const io::item_set& items) {
  std::size_t symbols = 0;
  for (const std::string& item : items.sequences) symbols += item.size();
  std::set<std::string> classes{items.labels.begin(), items.labels.end()};
  classes.erase("");
  return counted(items.size(), "item") + ", " + counted(symbols, "symbol") +
         (classes.empty() ? "" : ", " + counted(classes.size(), "class"));
}

}  // namespace hyperlz::cli
