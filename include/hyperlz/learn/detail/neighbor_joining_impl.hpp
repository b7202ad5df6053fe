#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/tree.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/learn/neighbor_joining.hpp>
#include <hyperlz/simd/registers.hpp>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// The next pair is the one with the least d(i, j) − u(i) − u(j), where u is a row's sum over n − 2. Each row
/// keeps a lower bound on its least d(i, j) − u(j), so that most rows need no look.
class neighbor_joiner {
 public:
  neighbor_joiner(executor_ref exec, matrix<double> distances)
      : exec_{std::move(exec)},
        d_{std::move(distances)},
        size_{d_.rows()},
        node_(size_),
        sums_(size_),
        u_(size_),
        bounds_(size_, -HUGE_VAL) {
    result_.nodes.resize(size_);
    std::iota(node_.begin(), node_.end(), 0);
    in_bands(16, [&, this](item_range band) {
      for (std::size_t j = 0; j < band.end; ++j) {
        __builtin_prefetch(&d_(std::min(j + 16, band.begin), band.begin), 1);
        __builtin_prefetch(&d_(std::min(j + 16, band.begin), band.end - 1), 1);
        for (std::size_t i = std::max(band.begin, j); i < band.end; ++i)
          d_(i, j) = d_(j, i) = i == j ? 0 : (d_(i, j) + d_(j, i)) / 2;
      }
    });
    in_bands(32, [&, this](item_range band) {
      for (std::size_t i = band.begin; i < band.end; ++i) sums_[i] = sum_of_row(i);
    });
    if (!std::ranges::all_of(sums_, [](double sum) { return std::isfinite(sum); }))
      throw input_error{"a distance is not finite"};
  }

  tree run() && {
    while (size_ > 3) {
      update_bounds();
      const auto [i, j] = find_pair();
      join(i, j);
    }
    const double total = std::accumulate(sums_.begin(), sums_.begin() + static_cast<std::ptrdiff_t>(size_), 0.0);
    for (std::size_t i = 0; i < size_; ++i) set_length(i, size_ == 3 ? sums_[i] - total / 4 : sums_[i] / 2);
    result_.nodes.push_back({{node_.begin(), node_.begin() + static_cast<std::ptrdiff_t>(size_)}, 0});
    return std::move(result_);
  }

 private:
  template <std::invocable<item_range> Visit>
  void in_bands(std::size_t rows, const Visit& visit) const {
    exec_.run(divide_up(size_, rows), [&, this](std::size_t band, std::size_t /*lane*/) {
      visit({band * rows, std::min(size_, (band + 1) * rows)});
    });
  }

  [[nodiscard]] double sum_of_row(std::size_t i) const { return std::reduce(&d_(i, 0), &d_(i, 0) + size_); }

  void set_length(std::size_t row, double length) { result_.nodes[node_[row]].length = std::max(length, 0.0); }

  void update_bounds() {
    double most_rise = -HUGE_VAL;
    for (std::size_t i = 0; i < size_; ++i) {
      const double before = std::exchange(u_[i], sums_[i] / static_cast<double>(size_ - 2));
      if (i != newest_) most_rise = std::max(most_rise, u_[i] - before);
    }
    for (std::size_t i = 0; i < size_; ++i) {
      bounds_[i] -= most_rise + 1e-15;
      if (newest_ < size_) bounds_[i] = std::min(bounds_[i], i == newest_ ? -HUGE_VAL : d_(newest_, i) - u_[newest_]);
    }
  }

  /// The least d(i, j) − u(j).
  double least_in_row(std::size_t i) {
    d_(i, i) = HUGE_VAL;
    const double least =
        call_widest([row = &d_(i, 0), u = u_.data(), size = size_]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
          using part = simd<double, Bytes>;
          part lows = filled<Bytes>(HUGE_VAL);
          std::size_t j = 0;
          for (; j + part::size <= size; j += part::size) lows = lower(lows, part::load(row + j) - part::load(u + j));
          double low = HUGE_VAL;
          for (std::size_t at = 0; at < part::size; ++at) low = lesser<double>(low, lows.raw()[at]);
          for (; j < size; ++j) low = lesser(low, row[j] - u[j]);
          return low;
        });
    d_(i, i) = 0;
    return least;
  }

  std::pair<std::size_t, std::size_t> find_pair() {
    std::pair<std::size_t, std::size_t> pair{0, 1};
    double least = HUGE_VAL;
    const auto look_at = [&, this](std::size_t i) {
      const double bound = bounds_[i] = least_in_row(i);
      if (!(bound - u_[i] < least)) return;
      std::size_t partner = 0;
      while (partner == i || d_(i, partner) - u_[partner] != bound) ++partner;
      std::tie(least, pair) = std::pair{bound - u_[i], std::pair{std::min(i, partner), std::max(i, partner)}};
    };
    // The likeliest row goes first, so that most others are ruled out at once.
    std::size_t likeliest = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (i != newest_ && (likeliest == newest_ || bounds_[i] - u_[i] < bounds_[likeliest] - u_[likeliest]))
        likeliest = i;
    }
    look_at(likeliest);
    for (std::size_t i = 0; i < size_; ++i) {
      if (bounds_[i] - u_[i] < least - 1e-13) look_at(i);
    }
    return pair;
  }

  /// The new node takes row `i`, and the last row takes `j`'s place.
  void join(std::size_t i, std::size_t j) {
    const double between = d_(i, j);
    set_length(i, (between + u_[i] - u_[j]) / 2);
    set_length(j, (between + u_[j] - u_[i]) / 2);
    result_.nodes.push_back({{node_[i], node_[j]}, 0});
    node_[i] = result_.nodes.size() - 1;
    newest_ = i;
    const std::size_t last = --size_;
    const auto merge_into = [&, this](std::size_t other) {
      const double joined = (d_(i, other) + d_(j, other) - between) / 2;
      sums_[other] += joined - d_(i, other) - d_(j, other);
      d_(i, other) = joined;
    };
    if (j != last) merge_into(last);
    // Each row's two entries miss the cache, which is what the lanes are for.
    in_bands(512, [&, this](item_range band) {
      for (std::size_t other = band.begin; other < band.end; ++other) {
        if (other == i || other == j) continue;
        merge_into(other);
        d_(other, i) = d_(i, other);
        d_(other, j) = d_(j, other) = d_(last, other);
        __builtin_prefetch(&d_(std::min(other + 16, last), i), 1);
        __builtin_prefetch(&d_(std::min(other + 16, last), j), 1);
      }
    });
    d_(i, j) = d_(j, i) = d_(i, last);
    sums_[i] = sum_of_row(i);
    std::tie(node_[j], sums_[j], u_[j], bounds_[j]) = std::tuple{node_[last], sums_[last], u_[last], bounds_[last]};
  }

  executor_ref exec_;
  matrix<double> d_;
  std::size_t size_;
  std::vector<std::size_t> node_;
  std::vector<double> sums_;
  std::vector<double> u_;
  std::vector<double> bounds_;
  std::size_t newest_ = ~std::size_t{0};
  tree result_;
};

HYPERLZ_IMPL tree join_neighbors(const executor_ref& exec, matrix<double> distances) {
  if (distances.rows() != distances.columns() || distances.rows() == 0)
    throw input_error{"a tree needs a square matrix of at least one item"};
  return neighbor_joiner{exec, std::move(distances)}.run();
}

}  // namespace hyperlz::detail
