#include "pair_job.hpp"

#include <hyperlz/core/memory.hpp>
#include <hyperlz/io/output_file.hpp>

namespace hyperlz::cli {

pair_job::pair_job(session& run, distance_name formula, bool is_bounded) : run_{&run}, formula_{formula} {
  const settings& options = run.options;
  const bool has_others = !options.against.empty();
  if (has_others) columns_ = run.load_others(options.against, options.reading);
  rows_ = run.load(options.inputs, options.reading, columns_);
  for (const dataset* items : {&rows_, &columns_}) run.reserve_symbols(*items, run.views());
  // Symbols are fitted on the items that the rows are held against, as a classifier would fit them.
  const std::vector<symbolizer> symbolizers = fit_symbolizers(run.host, has_others ? columns_ : rows_, run.views());
  const std::string what = describe(rows_) + (has_others ? ", against " + describe(columns_) : "");
  if (options.landmarks != 0)
    columns_ =
        columns().subset(choose_landmarks(class_index{columns().labels}.of_item, options.landmarks, options.seed));

  row_list_ = encoded_rows_.emplace(run.host, rows_, symbolizers).view(0, detail::indexes(0, rows_.size()));
  if (!is_square())
    column_list_ =
        encoded_columns_.emplace(run.host, columns_, symbolizers).view(0, detail::indexes(0, columns_.size()));
  core_seconds_ = pair_seconds(rows_, columns()) / (is_bounded ? 200 : 1);
  engine_ = &run.start(what, core_seconds_);
}

bool pair_job::is_worth_saving() const {
  constexpr double cores_in_a_gpu = 300;
  const double cores = (engine_->gpus() != 0 ? cores_in_a_gpu : static_cast<double>(run_->pool.lanes())) *
                       static_cast<double>(run_->options.peers.size());
  const bool is_long = core_seconds_ > cores || run_->options.searcher == searcher_name::scan;
  return run_->options.peers.any(run_->options.is_root() && !io::is_stream(run_->options.output) &&
                                 (is_long || exists(io::journal::path_for(run_->options.output))));
}

std::uint64_t pair_job::fingerprint(const std::string& variant) const {
  digest sum;
  sum.add(std::span{variant});
  sum.add(static_cast<std::uint64_t>(formula_));
  for (const sequence_list* list : {&row_list_, &column_list_}) {
    std::visit(
        [&](const auto& items) {
          sum.add(2 * items.size() + list->index());
          for (const auto& item : items) sum.add(std::span{item});
        },
        *list);
  }
  return sum.value();
}

void pair_job::announce(const io::journal& progress) const {
  double pairs = 0;
  for (const tile& block : progress.finished()) pairs += static_cast<double>(block.pairs());
  if (pairs == 0) return;
  say(run_->options, "resuming from " + progress.path().string() + ": " +
                         std::to_string(std::min(100, static_cast<int>(100 * pairs / matrix_bytes(1)))) + "% is done");
}

double pair_job::matrix_bytes(std::size_t value_bytes) const {
  return static_cast<double>(rows().size()) * static_cast<double>(columns().size() * value_bytes);
}

bool pair_job::fits_in_memory(std::size_t value_bytes) const {
  const settings& options = run_->options;
  const double wanted = 1.5 * matrix_bytes(value_bytes);
  const double budget = static_cast<double>(memory_budget(options.memory, wanted));
  return !options.peers.any(options.is_root() && wanted > budget);
}

void pair_job::require_memory(std::size_t value_bytes) const {
  if (fits_in_memory(value_bytes)) return;
  throw limit_error{"the matrix needs " + detail::describe_bytes(1.5 * matrix_bytes(value_bytes)) +
                    " of memory, which is more than there is to use; `matrix -o FILE` streams it to disk"};
}

}  // namespace hyperlz::cli
