#include <array>
#include <hyperlz/lz/complexity.hpp>
#include <string>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "tables.hpp"

namespace hyperlz::cli {
namespace {

/// One row an item, or for series one an item and channel.
class complexity_table {
 public:
  complexity_table(session& run, const dataset& items) : run_{&run}, items_{&items} {
    if (items.has_series()) symbols_ = symbolizer::fit(items.signals, run.options.symbols);
    if (items.has_series() && !is_in_words()) channels_ = symbols_.edges.size();
    run.reserve(items.size() * channels_ * sizeof(entry), "the inputs and the result");
    rows_.resize(items.size() * channels_);
  }

  void measure(engine& worker) {
    progress_bar bar{run_->options};
    if (items_->has_series()) return measure_series(worker, bar);
    run_->reserve_symbols(*items_, {});
    const encoded_items encoded{run_->host, *items_, {}};
    take(worker, encoded.view(0, detail::indexes(0, items_->size())), 0, run_->run_options_with(bar));
  }

  void save(const table_file& out) const {
    if (out.extension == ".npy" || out.extension == ".arff") return save_numbers(out);
    const bool has_class = run_->options.class_column;
    save_rows(*run_, out, std::string{"name\tlength\tcomplexity\tnormalized"} + (has_class ? "\tclass" : ""),
              rows_.size(), [&, this](std::string& text, std::size_t row, char separator) {
                const std::string& name = items_->names[row / channels_];
                io::append_cell(text, channels_ == 1 ? name : name + ":" + items_->channel_name(row % channels_));
                for (const double value : values_of(row)) io::append_number(text += separator, value);
                if (has_class) io::append_cell(text += separator, items_->labels[row / channels_]);
              });
  }

 private:
  struct entry {
    count_t length;
    count_t phrases;
  };

  /// Windows can be compared only if the base of the logarithm is the scheme's, whatever symbols each one holds.
  [[nodiscard]] std::array<double, 3> values_of(std::size_t row) const {
    const auto [length, phrases] = rows_[row];
    const std::size_t base = symbols_.options.levels() + (is_in_words() ? 1 : 0);
    return {1.0 * length, 1.0 * phrases,
            items_->has_series() ? normalized_complexity(phrases, length, base) : normalized_[row]};
  }

  [[nodiscard]] bool is_in_words() const { return symbols_.options.scheme == symbol_scheme::paper; }

  /// A batch at a time, since the symbols of overlapping windows may be far more than the samples.
  void measure_series(engine& worker, progress_bar& bar) {
    const std::size_t batch_bytes = std::min<std::size_t>(run_->room() / 16, 1U << 28);
    for (std::size_t first = 0, end = 0; first < rows_.size(); first = end) {
      std::size_t bytes = 0;
      for (; end < rows_.size() && (end == first || bytes < batch_bytes); ++end)
        bytes += items_->signals[end / channels_].values().size() / channels_ * sizeof(char16_t) + 64;
      std::vector<std::u16string> parts(end - first);
      run_->pool.run(parts.size(), [&, this](std::size_t part, std::size_t /*lane*/) {
        const shared_series& signal = items_->signals[(first + part) / channels_];
        parts[part] = is_in_words() ? symbols_(signal) : symbols_.channel(signal, (first + part) % channels_);
      });
      run_options limits = run_->run_options_with(bar, bytes);
      if (parts.size() < rows_.size()) limits.on_progress = {};
      take(worker, std::vector<std::u16string_view>{parts.begin(), parts.end()}, first, limits);
      bar.draw(static_cast<double>(end) / static_cast<double>(rows_.size()));
    }
  }

  void take(engine& worker, const sequence_list& list, std::size_t first, const run_options& limits) {
    const std::vector<count_t> counts = worker.complexities(list, limits);
    if (!items_->has_series()) normalized_.resize(counts.size());
    run_->pool.run(counts.size(), [&, this](std::size_t at, std::size_t /*lane*/) {
      std::visit(
          [&, this](const auto& parts) {
            rows_[first + at] = {static_cast<count_t>(parts[at].size()), counts[at]};
            if (!normalized_.empty()) normalized_[at] = normalized_complexity(parts[at], counts[at]);
          },
          list);
    });
  }

  void save_numbers(const table_file& out) const {
    matrix<double> values{rows_.size(), 3};
    std::vector<std::string> labels(out.extension == ".arff" ? rows_.size() : 0);
    for (std::size_t row = 0; row < rows_.size(); ++row) std::ranges::copy(values_of(row), values.row(row).begin());
    for (std::size_t row = 0; row < labels.size(); ++row) labels[row] = items_->labels[row / channels_];
    const std::array<std::string, 3> columns{"length", "complexity", "normalized"};
    save_matrix(*run_, out, std::as_const(values).view(), {{}, columns, labels});
  }

  session* run_;
  const dataset* items_;
  symbolizer symbols_;
  std::size_t channels_ = 1;
  std::vector<entry> rows_;
  std::vector<double> normalized_;  ///< Of sequences
};

}  // namespace

void run_complexity(const settings& options) {
  const table_file out{options.output, {".npy", ".arff"}};
  if (out.extension == ".npy") options.refuse({"--class-column"}, "a .npy file");
  session run{options};
  const dataset items = run.load(options.inputs, options.reading);
  complexity_table table{run, items};
  table.measure(run.start(describe(items), indexing_seconds(items), 30e-9));
  table.save(out);
}

}  // namespace hyperlz::cli
