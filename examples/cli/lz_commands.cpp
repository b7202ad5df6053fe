#include <array>
#include <hyperlz/lz/complexity.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "cost.hpp"
#include "engine.hpp"
#include "files.hpp"
#include "report.hpp"

namespace hyperlz::cli {

void run_complexity(const settings& options) {
  const table_format format = plan_table(options.output);
  thread_pool pool{options.threads};
  const io::item_set items = load_items(pool, options, options.inputs);
  const auto worker = choose_engine(options, indexing_seconds(items.sequences));
  say(options, describe(items) + "; on " + worker->description());

  const std::vector<count_t> counts = worker->complexities(items.sequences, progress_bar{options}.callback());
  matrix<double> table{items.size(), 3};
  pool.run(items.size(), [&](std::size_t item, std::size_t /*lane*/) {
    table(item, 0) = static_cast<double>(items.sequences[item].size());
    table(item, 1) = counts[item];
    table(item, 2) = normalized_complexity(items.sequences[item], counts[item]);
  });
  const std::array<std::string, 3> columns{"length", "complexity", "normalized"};
  save_matrix(pool, options.output, format, std::as_const(table).view(), items.names, columns);
}

void run_matrix(const settings& options) {
  const table_format format = plan_table(options.output);
  thread_pool pool{options.threads};
  const io::item_set rows = load_items(pool, options, options.inputs);
  const bool is_square = options.against.empty();
  const io::item_set others = is_square ? io::item_set{} : load_items(pool, options, options.against);
  const io::item_set& columns = is_square ? rows : others;
  const auto worker = choose_engine(options, indexing_seconds(rows.sequences) + indexing_seconds(others.sequences) +
                                                 counting_seconds(rows.sequences, columns.sequences));
  say(options, describe(rows) + (is_square ? "" : ", against " + describe(others)) + "; on " + worker->description());

  const auto compute_and_save = [&]<class Value>(Value /*type*/) {
    auto result = matrix<Value>::for_overwrite(rows.size(), columns.size());
    worker->fill_matrix({rows.sequences, is_square ? std::nullopt : std::optional<sequences>{others.sequences},
                         options.distance, result.view()},
                        progress_bar{options}.callback());
    save_matrix(pool, options.output, format, std::as_const(result).view(), rows.names, columns.names);
  };
  if (options.counts) {
    compute_and_save(count_t{});
  } else if (options.float32) {
    compute_and_save(float{});
  } else {
    compute_and_save(double{});
  }
}

}  // namespace hyperlz::cli
