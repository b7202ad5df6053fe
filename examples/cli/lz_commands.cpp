// matrix, neighbors and tree.

#include <cmath>
#include <hyperlz/io/newick.hpp>
#include <hyperlz/io/partial_matrix.hpp>
#include <hyperlz/io/plot/heat_map.hpp>
#include <hyperlz/io/plot/tree_plot.hpp>
#include <hyperlz/learn/neighbor_joining.hpp>
#include <hyperlz/lz/neighbor_table.hpp>
#include <map>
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

/// By class if there are classes, and otherwise along a tree. A large matrix is shown by as many of its rows and
/// columns as the picture and `room` can take. `read_row(row, out)` copies a row.
template <class Number, std::invocable<std::size_t, std::span<Number>> ReadRow>
std::string heat_map_of(const pair_job& job, const ReadRow& read_row, std::size_t room, const std::string& title) {
  constexpr double bytes_an_entry = 100;  // For the sample, its tree and its picture
  const auto side =
      static_cast<std::size_t>(std::clamp(std::sqrt(static_cast<double>(room) / bytes_an_entry), 64., 1540.));
  struct sample {
    std::vector<std::size_t> items;
    std::vector<std::string> names;
    std::vector<std::string> labels;

    sample(const dataset& all, std::size_t most) : items(std::min(all.size(), most)) {
      const class_index classes{all.labels};
      std::vector<std::size_t> order = detail::indexes(0, all.size());
      std::ranges::stable_sort(order, {}, [&](std::size_t item) { return classes.of_item[item]; });
      for (std::size_t at = 0; at < items.size(); ++at) {
        items[at] = order[at * all.size() / items.size()];
        names.push_back(all.names[items[at]]);
        labels.push_back(all.labels[items[at]]);
      }
    }
  };
  const sample rows{job.rows(), side};
  const sample columns{job.columns(), side};
  auto shown = matrix<double>::for_overwrite(rows.items.size(), columns.items.size());
  std::vector<Number> whole_row(job.columns().size());
  for (std::size_t row = 0; row < shown.rows(); ++row) {
    read_row(rows.items[row], std::span{whole_row});
    std::ranges::transform(columns.items, shown.row(row).begin(), [&](std::size_t column) {
      // A saturated pair is drawn as far as any can be.
      return std::isinf(whole_row[column]) ? 0.35 : static_cast<double>(whole_row[column]);
    });
  }
  io::heat_map_axis down{rows.names, rows.labels, detail::indexes(0, shown.rows())};
  io::heat_map_axis across{columns.names, columns.labels, detail::indexes(0, shown.columns())};
  if (job.is_square() && !class_index{rows.labels}.has_labels())
    down.order = across.order = neighbor_joining(shown).leaves_in_order();
  return io::heat_map_svg(title, std::as_const(shown).view(), down, across);
}

template <matrix_value Value>
void write_matrix(session& run, pair_job& job, const table_file& out, const std::string& title) {
  const settings& options = run.options;
  const table_names names{job.rows().names, job.columns().names, job.rows().labels};
  const auto plot = [&](const auto& read_row, std::size_t held) {
    if (!options.plot.empty())
      run.save(options.plot, heat_map_of<Value>(job, read_row, detail::left_of(run.room(), held), title));
  };
  const bool can_stream = options.peers.any(options.is_root() && !io::is_stream(out.path));
  const bool is_held = !job.is_worth_saving() && (job.fits_in_memory(sizeof(Value)) || !can_stream);
  if (is_held) job.require_memory(sizeof(Value));
  if (!options.is_root()) return job.measure(block_sink<Value>{}, 0);
  if (is_held) {
    const matrix<Value> result = job.whole_matrix<Value>();
    save_matrix(run, out, result.view(), names);
    plot([&](std::size_t row, std::span<Value> values) { std::ranges::copy(result.row(row), values.begin()); },
         result.values().size_bytes());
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
  plot([&](std::size_t row, std::span<Value> values) { partial.read_row(row, values); }, 0);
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

/// Whether files of several records each look like assemblies: by the records' names, or by their unequal lengths.
bool are_assemblies(const dataset& items) {
  std::map<std::string, std::vector<std::size_t>> lengths;
  bool has_contigs = false;
  for (std::size_t item = 0; item < items.size() && items.has_records; ++item) {
    lengths[items.origins.empty() ? items.labels[item] : std::to_string(items.origins[item])].push_back(
        items.sequences[item].size());
    const std::string name = detail::lower_case(items.names[item]);
    has_contigs |=
        name.contains("contig") || name.contains("scaffold") || name.contains("ctg") || name.starts_with("node_");
  }
  const auto is_uneven = [](const auto& file) {
    return std::ranges::max(file.second) > 2 * std::ranges::min(file.second);
  };
  return lengths.size() > 1 && lengths.size() < items.size() &&
         (has_contigs || (items.kind == sequence_kind::nucleotides &&
                          2 * std::ranges::count_if(lengths, is_uneven) > std::ssize(lengths)));
}

/// The names of the first pair whose distance is infinite, if there is one.
std::string saturated_pair(const matrix<double>& distances, const dataset& items) {
  const auto at =
      static_cast<std::size_t>(std::ranges::find(distances.values(), HUGE_VAL) - distances.values().begin());
  if (at == distances.values().size()) return {};
  return detail::in_quotes(items.names[at / items.size()]) + " and " +
         detail::in_quotes(items.names[at % items.size()]);
}

void refuse_unmeant_leaves(const settings& options, const dataset& items) {
  if (items.size() == 1) {
    throw input_error{items.names.front() + " is one item, and a tree needs several: name several files or a folder, " +
                      "or a --format that has several items in a file"};
  }
  const std::string by_file = "; --by-file makes one leaf a file";
  if (!options.reading.fasta_by_file && are_assemblies(items))
    throw input_error{"the files look like assemblies" + by_file + ", and joining them into one makes one a record"};
  std::vector<std::string> names = items.names;
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    throw input_error{"two leaves would be named " + detail::in_quotes(*twice) + (items.has_records ? by_file : "")};
}

}  // namespace

void run_matrix(const settings& options) {
  const table_file out{options.output, {".npy", ".arff", ".phy"}};
  const bool is_phylip = out.extension == ".phy";
  const distance_name formula =
      options.distance.value_or(is_phylip ? distance_name::lzd_symmetric : distance_name::lzd);
  if (is_phylip && (!is_symmetric(formula) || options.counts || !options.against.empty() || options.landmarks != 0)) {
    throw input_error{"PHYLIP takes only a square matrix of a symmetric distance"};
  }
  if (is_phylip || out.extension == ".npy") options.refuse({"--class-column"}, "a " + out.extension + " file");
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
  refuse_unmeant_leaves(options, job.rows());
  job.require_memory(sizeof(double));
  const auto measure = [&](distance_name formula) {
    job.use(formula);
    if (options.is_root()) return job.whole_matrix<double>();
    job.measure(block_sink<double>{}, 0);
    return matrix<double>{};
  };
  const bool are_genomes = job.rows().kind == sequence_kind::nucleotides;
  matrix<double> distances =
      measure(options.distance.value_or(are_genomes ? distance_name::jukes_cantor : distance_name::lzd_symmetric));
  if (const std::string pair = saturated_pair(distances, job.rows()); options.peers.any(!pair.empty())) {
    if (options.distance) throw input_error{pair + " are too far apart or too short to estimate their divergence"};
    say(options,
        pair + " are too far apart or too short to estimate their divergence, so the tree is of lzd-symmetric");
    distances = {};
    distances = measure(distance_name::lzd_symmetric);
  } else if (are_genomes && !options.distance) {
    say(options, "branch lengths are estimated substitutions a site");
  }
  if (!options.is_root()) return;
  const tree branches = neighbor_joining(run.pool, std::move(distances));
  run.save(options.output, io::to_newick(branches, job.rows().names));
  if (!options.plot.empty())
    run.save(options.plot, io::tree_svg("Neighbor-joining tree", branches, job.rows().names, job.rows().labels));
}

}  // namespace hyperlz::cli
