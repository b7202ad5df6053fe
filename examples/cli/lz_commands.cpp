// complexity, matrix, neighbors and tree.

#include <array>
#include <hyperlz/io/newick.hpp>
#include <hyperlz/io/partial_matrix.hpp>
#include <hyperlz/io/plot/heat_map.hpp>
#include <hyperlz/io/plot/tree_plot.hpp>
#include <hyperlz/learn/neighbor_joining.hpp>
#include <hyperlz/lz/complexity.hpp>
#include <hyperlz/lz/neighbor_table.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "pair_job.hpp"
#include "partial_neighbors.hpp"
#include "tables.hpp"

namespace hyperlz::cli {
namespace {

/// Each channel of each series as an item of its own, named `item:channel` where there are several.
std::vector<std::u16string> split_channels(session& run, const dataset& items, std::vector<std::string>& names) {
  const symbolizer symbols = symbolizer::fit(items.signals, run.options.symbols);
  const bool is_whole = run.options.symbols.scheme == symbol_scheme::paper;
  const std::size_t channels = is_whole ? 1 : symbols.edges.size();
  std::vector<std::u16string> parts(items.size() * channels);
  names.resize(parts.size());
  run.pool.run(parts.size(), [&](std::size_t part, std::size_t /*lane*/) {
    const std::size_t channel = part % channels;
    const series& signal = items.signals[part / channels];
    parts[part] = is_whole ? symbols(signal) : symbols.channel(signal, channel);
    names[part] = items.names[part / channels];
    if (channels > 1)
      names[part] += ":" + (items.channels.empty() ? std::to_string(channel + 1) : items.channels[channel]);
  });
  return parts;
}

/// By class if there are classes, and otherwise along a tree where one is affordable.
template <class Number>
std::string heat_map_of(const pair_job& job, matrix_view<const Number> values, const std::string& title) {
  const auto axis_of = [](const dataset& items) {
    const class_index classes{items.labels};
    io::heat_map_axis axis{items.names, items.labels, detail::indexes(0, items.size())};
    std::ranges::stable_sort(axis.order, {}, [&](std::size_t item) { return classes.of_item[item]; });
    return axis;
  };
  io::heat_map_axis rows = axis_of(job.rows());
  io::heat_map_axis columns = axis_of(job.columns());
  if (job.is_square() && !class_index{rows.labels}.has_labels() && values.rows() <= 5000) {
    auto distances = matrix<double>::for_overwrite(values.rows(), values.columns());
    std::copy_n(values.data(), distances.values().size(), distances.values().begin());
    rows.order = columns.order = neighbor_joining(std::move(distances)).leaves_in_order();
  }
  return io::heat_map_svg(title, values, rows, columns);
}

template <matrix_value Value>
void write_matrix(session& run, pair_job& job, const table_file& out, const std::string& title) {
  const settings& options = run.options;
  const table_names names{job.rows().names, job.columns().names, job.rows().labels};
  const auto plot = [&](matrix_view<const Value> values) {
    if (!options.plot.empty()) run.save(options.plot, heat_map_of(job, values, title));
  };
  const bool can_stream = options.peers.any(options.is_root() && !io::is_stream(out.path));
  const bool is_held = !job.is_worth_saving() && (job.fits_in_memory(sizeof(Value)) || !can_stream);
  if (is_held) job.require_memory(sizeof(Value));
  if (!options.is_root()) return job.measure(block_sink<Value>{}, 0);
  if (is_held) {
    const matrix<Value> result = job.whole_matrix<Value>();
    save_matrix(run, out, result.view(), names);
    plot(result.view());
    return;
  }

  io::partial_matrix<Value> partial{out.path, job.fingerprint(io::npy_preamble<Value>("")), names.rows.size(),
                                    names.columns.size()};
  job.announce(partial.progress());
  job.measure(block_sink<Value>{
                  .take = [&](const tile& block, matrix_view<const Value> values) { partial.take(block, values); },
                  .is_done = [&](const tile& block) { return partial.progress().has(block); },
                  .in_short_steps = true},
              0);
  if (!options.plot.empty()) partial.read(plot);
  if (out.extension == ".npy") return partial.commit();
  partial.read([&](matrix_view<const Value> values) { save_matrix(run, out, values, names); });
  partial.discard();
}

void report_phylip_names(const settings& options, const dataset& items) {
  const std::vector<std::string> short_names = io::phylip_names(items.names);
  std::size_t changed = 0;
  for (std::size_t item = 0; item < items.size(); ++item)
    changed += detail::trimmed(short_names[item]) != items.names[item] ? 1U : 0U;
  if (changed != 0)
    say(options, "cut " + counted(changed, "name") +
                     " to fit PHYLIP; where that made two equal, they end in ~ and the item's number");
}

}  // namespace

void run_complexity(const settings& options) {
  const table_file out{options.output, {".npy", ".arff"}};
  session run{options};
  const dataset items = run.load_inputs(options.reading);
  std::vector<std::string> names = items.names;
  const std::vector<std::u16string> channels =
      items.has_series() ? split_channels(run, items, names) : std::vector<std::u16string>{};
  const sequence_list list =
      items.has_series() ? sequence_list{std::vector<std::u16string_view>{channels.begin(), channels.end()}}
                         : sequence_list{std::vector<std::string_view>{items.sequences.begin(), items.sequences.end()}};
  engine& worker = run.start(describe(items), indexing_seconds(items), 30e-9);
  std::optional<progress_bar> bar{options};
  const std::vector<count_t> counts = worker.complexities(list, run.run_options_with(*bar));
  bar.reset();

  matrix<double> table{names.size(), 3};
  std::vector<std::string> labels(names.size());
  run.pool.run(names.size(), [&](std::size_t row, std::size_t /*lane*/) {
    std::visit(
        [&](const auto& parts) {
          std::ranges::copy(std::array<double, 3>{static_cast<double>(parts[row].size()), 1.0 * counts[row],
                                                  normalized_complexity(parts[row], counts[row])},
                            table.row(row).begin());
        },
        list);
    labels[row] = items.labels[row / (names.size() / items.size())];
  });
  const std::array<std::string, 3> columns{"length", "complexity", "normalized"};
  save_matrix(run, out, std::as_const(table).view(), {names, columns, labels});
}

void run_matrix(const settings& options) {
  const table_file out{options.output, {".npy", ".arff", ".phy"}};
  const bool is_phylip = out.extension == ".phy";
  const distance_name formula =
      options.distance.value_or(is_phylip ? distance_name::lzd_symmetric : distance_name::lzd);
  if (is_phylip && (!is_symmetric(formula) || options.counts || !options.against.empty() || options.landmarks != 0)) {
    throw input_error{"PHYLIP takes only a square matrix of a symmetric distance"};
  }
  session run{options};
  pair_job job{run, formula};
  if (is_phylip) report_phylip_names(options, job.rows());
  const std::string title{distance_spellings[static_cast<std::size_t>(formula)]};
  if (options.counts) return write_matrix<count_t>(run, job, out, "c(XY)");
  options.float32 ? write_matrix<float>(run, job, out, title) : write_matrix<double>(run, job, out, title);
}

void run_neighbors(const settings& options) {
  const table_file out{options.output, {".npy"}};
  session run{options};
  pair_job job{run, options.distance.value_or(distance_name::lzd_symmetric)};
  const std::size_t count = options.k.value();
  neighbor_table table{job.rows().size(), job.columns().size(), count, job.is_square()};
  const bool saves = job.is_worth_saving();
  if (!options.is_root()) return job.measure(block_sink<double>{}, 0);
  std::optional<partial_neighbors> partial;
  if (saves)
    job.announce(partial.emplace(out.path, job.fingerprint("neighbors " + std::to_string(count)), table).progress());
  job.measure(
      block_sink<double>{.take =
                             [&](const tile& block, matrix_view<const double> values) {
                               table.take(run.pool, block, values);
                               if (partial) partial->save(block);
                             },
                         .is_done = [&](const tile& block) { return partial && partial->progress().has(block); },
                         .in_short_steps = saves},
      table.indexes.values().size() * 12);

  if (out.extension == ".npy") {
    save_matrix(run, out, std::as_const(table.indexes).view(), {});
  } else {
    save_rows(run, out, "name\trank\tneighbor\tdistance", table.indexes.values().size(),
              [&](std::string& text, std::size_t at, char separator) {
                io::append_cell(text, job.rows().names[at / count]);
                io::append_number(text += separator, at % count + 1);
                io::append_cell(text += separator, job.columns().names[table.indexes.values()[at]]);
                io::append_number(text += separator, table.distances.values()[at]);
              });
  }
  if (partial) partial->progress().remove();
}

void run_tree(const settings& options) {
  session run{options};
  pair_job job{run, options.distance.value_or(distance_name::lzd_symmetric)};
  job.require_memory(sizeof(double));
  if (!options.is_root()) return job.measure(block_sink<double>{}, 0);
  const tree branches = neighbor_joining(run.pool, job.whole_matrix<double>());
  run.save(options.output, io::to_newick(branches, job.rows().names));
  if (!options.plot.empty())
    run.save(options.plot, io::tree_svg("Neighbor-joining tree", branches, job.rows().names, job.rows().labels));
}

}  // namespace hyperlz::cli
