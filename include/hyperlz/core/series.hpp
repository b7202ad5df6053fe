#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <memory>
#include <span>
#include <utility>

namespace hyperlz {

/// Samples of a signal: one row an instant, and one column a channel.
using series = matrix<double>;

/// A series that cannot change. Its copies and its parts share the samples, so windows and folds cost no memory.
class shared_series {
 public:
  shared_series() = default;
  shared_series(series samples) : rows_{samples.rows()}, columns_{samples.columns()} {
    const auto owner = std::make_shared<const series>(std::move(samples));
    first_ = {owner, owner->values().data()};
  }

  operator series() const { return series{view()}; }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] matrix_view<const double> view() const { return {first_.get(), rows_, columns_}; }
  [[nodiscard]] std::span<const double> values() const { return {first_.get(), rows_ * columns_}; }
  [[nodiscard]] std::span<const double> row(std::size_t index) const { return view().row(index); }
  const double& operator()(std::size_t row, std::size_t column) const { return view()(row, column); }

  /// The instants [begin, end).
  [[nodiscard]] shared_series part(std::size_t begin, std::size_t end) const {
    shared_series result = *this;
    result.first_ = {first_, first_.get() + begin * columns_};
    result.rows_ = end - begin;
    return result;
  }

  /// How many of its first instants are the last ones of `earlier`, as when windows overlap.
  [[nodiscard]] std::size_t overlap_with(const shared_series& earlier) const {
    const bool is_one_recording = !first_.owner_before(earlier.first_) && !earlier.first_.owner_before(first_);
    if (!is_one_recording || columns_ == 0 || first_.get() < earlier.first_.get()) return 0;
    const auto step = static_cast<std::size_t>(first_.get() - earlier.first_.get()) / columns_;
    return std::min(rows_, earlier.rows_ - std::min(step, earlier.rows_));
  }

  friend bool operator==(const shared_series& one, const shared_series& other) {
    return one.columns_ == other.columns_ && std::ranges::equal(one.values(), other.values());
  }

 private:
  std::shared_ptr<const double> first_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

/// Either kind of series, or samples that someone else owns, as an argument.
struct series_view : matrix_view<const double> {
  explicit series_view(matrix_view<const double> samples) : matrix_view{samples} {}
  series_view(const series& signal) : matrix_view{signal.view()} {}
  series_view(const shared_series& signal) : matrix_view{signal.view()} {}
};

}  // namespace hyperlz
