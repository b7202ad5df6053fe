#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/lz/detail/matrix_job.hpp>
#include <hyperlz/lz/distances.hpp>
#include <span>
#include <vector>

namespace hyperlz {

/// What a matrix of distances may hold. `count_t` is for distances that are whole numbers.
template <class T>
concept matrix_value = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, count_t>;

namespace detail {

/// Turns a job's tiles into distances in the caller's order. Where a distance needs c(YX), c(XY) waits in
/// the entry that it is for, so that no second matrix is needed.
template <matrix_value Value, distance Distance>
class matrix_writer {
 public:
  matrix_writer(const matrix_job& job, matrix_view<Value> out, const Distance& measure)
      : job_{&job}, out_{out}, measure_{measure} {}

  [[nodiscard]] std::vector<matrix_job::pass> passes() const {
    const tile& pairs = job_->pairs();
    if constexpr (!needs_yx<Distance>) {
      return {pass(pairs, [this](std::size_t row, std::size_t column, count_t x, count_t y, count_t xy) {
        out_(row, column) = evaluate(x, y, xy, 0);
      })};
    } else {
      std::vector passes{pass(pairs, [this](std::size_t row, std::size_t column, count_t, count_t, count_t xy) {
        out_(row, column) = park(xy);
      })};
      if (!job_->is_square()) {
        passes.push_back(pass({pairs.columns, pairs.rows},
                              [this](std::size_t column, std::size_t row, count_t y, count_t x, count_t yx) {
                                out_(row, column) = evaluate(x, y, unpark(out_(row, column)), yx);
                              }));
      }
      return passes;
    }
  }

  /// In a square matrix each entry's c(YX) is waiting in its mirror image.
  template <executor Executor>
  void finish(Executor& exec, std::span<const count_t> job_complexities) const {
    if (!needs_yx<Distance> || !job_->is_square() || job_complexities.empty()) return;
    const std::size_t size = out_.rows();
    std::vector<count_t> complexities(size);
    for (std::size_t item = 0; item < size; ++item) complexities[job_->places()[item]] = job_complexities[item];

    constexpr std::size_t block = 64;
    exec.run(divide_up(size, block), [&](std::size_t band, std::size_t /*lane*/) {
      for (std::size_t left = band * block; left < size; left += block) {
        for (std::size_t x = band * block; x < std::min(size, (band + 1) * block); ++x) {
          for (std::size_t y = std::max(x, left); y < std::min(size, left + block); ++y) {
            const count_t xy = unpark(out_(x, y));
            const count_t yx = unpark(out_(y, x));
            out_(x, y) = evaluate(complexities[x], complexities[y], xy, yx);
            out_(y, x) = evaluate(complexities[y], complexities[x], yx, xy);
          }
        }
      }
    });
  }

 private:
  template <std::invocable<std::size_t, std::size_t, count_t, count_t, count_t> Write>
  [[nodiscard]] matrix_job::pass pass(const tile& whole, Write write) const {
    return {whole, [write, places = job_->places()](const tile& pairs, matrix_view<const count_t> counts,
                                                    std::span<const count_t> complexities) {
              for (std::size_t x = pairs.rows.begin; x < pairs.rows.end; ++x) {
                const std::span<const count_t> row = counts.row(x - pairs.rows.begin);
                for (std::size_t y = pairs.columns.begin; y < pairs.columns.end; ++y) {
                  write(places[x], places[y], complexities[x], complexities[y], row[y - pairs.columns.begin]);
                }
              }
            }};
  }

  [[nodiscard]] Value evaluate(double x, double y, double xy, double yx) const {
    return static_cast<Value>(measure_(pair_complexity{x, y, xy, yx}));
  }

  // A float holds only 24 bits exactly, so it carries the count's bits instead of its value.
  static Value park(count_t count) {
    if constexpr (std::same_as<Value, float>) {
      return std::bit_cast<float>(count);
    } else {
      return count;
    }
  }

  static count_t unpark(Value parked) {
    if constexpr (std::same_as<Value, float>) {
      return std::bit_cast<count_t>(parked);
    } else {
      return static_cast<count_t>(parked);
    }
  }

  const matrix_job* job_;
  matrix_view<Value> out_;
  Distance measure_;
};

}  // namespace detail
}  // namespace hyperlz
