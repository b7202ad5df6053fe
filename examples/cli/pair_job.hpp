#pragma once

#include <cstdint>
#include <hyperlz/core/classes.hpp>
#include <hyperlz/core/digest.hpp>
#include <hyperlz/io/journal.hpp>
#include <hyperlz/learn/landmarks.hpp>
#include <optional>
#include <string>
#include <vector>

#include "session.hpp"

namespace hyperlz::cli {

/// The rows and columns of `matrix`, `neighbors`, `pairs`, `dedupe` and `tree`, as sequences, with an engine to measure
/// them.
class pair_job {
 public:
  /// A `bounded` job measures few of its pairs.
  pair_job(session& run, distance_name formula, bool is_bounded = false);

  [[nodiscard]] const dataset& rows() const { return rows_; }
  [[nodiscard]] const dataset& columns() const { return is_square() ? rows_ : columns_; }
  [[nodiscard]] bool is_square() const { return columns_.size() == 0; }

  void use(distance_name formula) { formula_ = formula; }

  /// Whether the job is long enough that its progress is worth saving beside the output. All ranks agree.
  [[nodiscard]] bool is_worth_saving() const;

  /// Of the sequences, the distance and `variant`: all that a saved block depends on.
  [[nodiscard]] std::uint64_t fingerprint(const std::string& variant) const;

  /// Says how much of the job an earlier run finished.
  void announce(const io::journal& progress) const;

  /// `held` is the memory that the result takes. Counts are c(XY), whatever the distance.
  template <matrix_value Value>
  void measure(const block_sink<Value>& sink, std::size_t held) {
    progress_bar bar{run_->options};
    const any_distance measure = std::same_as<Value, count_t> ? any_distance{joint_complexity{}} : formula_;
    engine_->measure({&row_list_, is_square() ? nullptr : &column_list_, measure, sink},
                     run_->run_options_with(bar, held));
  }

  template <matrix_value Value>
  matrix<Value> whole_matrix() {
    auto result = matrix<Value>::for_overwrite(rows().size(), columns().size());
    measure(block_sink<Value>{.storage = result.view()}, result.values().size_bytes());
    return result;
  }

  void find_pairs(const nearness& near, const pair_sink& sink) {
    progress_bar bar{run_->options};
    engine_->find_pairs(row_list_, is_square() ? nullptr : &column_list_, near, sink, run_->run_options_with(bar));
  }

  std::vector<std::uint32_t> deduplicate(const nearness& near) {
    progress_bar bar{run_->options};
    return engine_->deduplicate(row_list_, near, run_->run_options_with(bar));
  }

  /// Whether the root has room for the matrix. All ranks ask together.
  [[nodiscard]] bool fits_in_memory(std::size_t value_bytes) const;
  void require_memory(std::size_t value_bytes) const;

 private:
  [[nodiscard]] double matrix_bytes(std::size_t value_bytes) const;

  session* run_;
  distance_name formula_;
  dataset rows_;
  dataset columns_;
  std::optional<encoded_items> encoded_rows_;
  std::optional<encoded_items> encoded_columns_;
  sequence_list row_list_;
  sequence_list column_list_;
  double core_seconds_ = 0;
  engine* engine_ = nullptr;
};

}  // namespace hyperlz::cli
