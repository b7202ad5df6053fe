#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/select.hpp>
#include <numeric>
#include <queue>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

// Edges that cut values into bins of about equal size. A value's bin is the number of edges at or below it.
namespace hyperlz::detail {

/// NumPy's linear rule.
inline double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double low = sorted[below];
  const double high = sorted[std::min(below + 1, sorted.size() - 1)];
  const double part = place - static_cast<double>(below);
  return part < 0.5 ? low + (high - low) * part : high - (high - low) * (1 - part);
}

/// Puts in their sorted places only the values that the quantiles read, which is several times quicker.
inline void sort_around_edges(std::vector<double>& values, std::size_t bins) {
  buffer<double> spare(values.size());
  const double spacing = static_cast<double>(values.size() - 1) / static_cast<double>(bins);
  for (std::vector<std::pair<std::size_t, std::size_t>> parts{{0, values.size()}}; !parts.empty();) {
    const auto [begin, end] = parts.back();
    parts.pop_back();
    const double next_edge = std::max(1.0, std::ceil((static_cast<double>(begin) - 2) / spacing));
    if (end - begin < 2 || next_edge * spacing > static_cast<double>(end) + 1) continue;
    const std::span<double> part = std::span{values}.subspan(begin, end - begin);
    if (part.size() <= 32) {
      std::ranges::sort(part);
      continue;
    }
    const double pivot = part[(begin * 2654435761U + end * 40503U) % part.size()];
    const item_range equal = split_at(part, pivot, spare.data(), [](double value) { return value; });
    parts.insert(parts.end(), {{begin, begin + equal.begin}, {begin + equal.end, end}});
  }
}

/// Cuts between distinct values, one bin in two at a time: first beside the `tied` values, and then where the
/// symbols gain most entropy. Nothing in it prefers a sign.
class tie_splitter {
 public:
  /// Values that are no more than `noise` apart are one.
  tie_splitter(std::span<const double> sorted, std::span<const double> tied, double noise)
      : sorted_{sorted}, median_{quantile_of_sorted(sorted, 0.5)} {
    for (std::size_t rank = 1; rank <= sorted.size(); ++rank) {
      if (rank < sorted.size() && sorted[rank] - sorted[rank - 1] <= noise) continue;
      const auto next_tied = std::ranges::lower_bound(tied, sorted[starts_.back()]);
      is_tied_.push_back(next_tied != tied.end() && *next_tied <= sorted[rank - 1]);
      starts_.push_back(rank);
    }
  }

  std::vector<double> edges(std::size_t bins) && {
    std::vector<double> found;
    for (offer(0, is_tied_.size()); !cuts_.empty() && found.size() + 1 < bins;) {
      const cut best = cuts_.top();
      cuts_.pop();
      found.push_back(edge_before(best.at));
      offer(best.begin, best.at);
      offer(best.at, best.end);
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  /// Before the distinct value `at`, in the bin of those in [begin, end).
  struct cut {
    std::tuple<bool, double, double> merit;
    std::size_t begin;
    std::size_t at;
    std::size_t end;

    bool operator<(const cut& other) const { return merit < other.merit; }
  };

  [[nodiscard]] double edge_before(std::size_t value) const {
    const double low = sorted_[starts_[value] - 1];
    const double high = sorted_[starts_[value]];
    return std::max(std::midpoint(low, high), std::nextafter(low, high));
  }

  [[nodiscard]] cut cut_at(std::size_t begin, std::size_t at, std::size_t end) const {
    const auto weight = [this](std::size_t from, std::size_t to) {
      const auto count = static_cast<double>(starts_[to] - starts_[from]);
      return count * std::log(count);
    };
    const double gain = weight(begin, end) - (weight(begin, at) + weight(at, end));
    return {{is_tied_[at - 1] || is_tied_[at], gain, -std::abs(edge_before(at) - median_)}, begin, at, end};
  }

  void offer(std::size_t begin, std::size_t end) {
    if (end - begin < 2) return;
    // Entropy gains most at the middle, so only the cuts there and beside tied values can be best.
    const std::size_t middle = std::midpoint(starts_[begin], starts_[end]);
    cut best = cut_at(begin, begin + 1, end);
    for (std::size_t at = begin + 2; at < end; ++at) {
      if (is_tied_[at - 1] || is_tied_[at] || (starts_[at - 1] <= middle && starts_[at + 1] >= middle))
        best = std::max(best, cut_at(begin, at, end));
    }
    cuts_.push(best);
  }

  std::span<const double> sorted_;
  double median_;
  std::vector<std::size_t> starts_{0};  ///< The rank of each distinct value, and then the number of values
  std::vector<bool> is_tied_;
  std::priority_queue<cut> cuts_;
};

inline bool has_more_distinct(std::span<const double> values, std::size_t count) {
  std::set<double> seen;
  return std::ranges::any_of(values, [&](double value) { return seen.insert(value).second && seen.size() > count; });
}

/// The quantiles, unless two of them tie or the values are so few that each can have a bin.
inline std::vector<double> quantile_edges(std::vector<double> values, std::size_t bins) {
  const auto [least, most] = std::ranges::minmax(values);
  // What later lies on either side of a constant must differ from it.
  if (least == most) {
    const double above = std::nextafter(least, HUGE_VAL);
    return bins > 2 ? std::vector{least, above} : std::vector{above};
  }
  const bool are_few = !has_more_distinct(values, bins);
  sort_around_edges(values, bins);
  std::vector<double> edges;
  std::vector<double> tied;
  for (std::size_t edge = 1; edge <= bins; ++edge) {
    const double quantile =
        edge == bins ? most : quantile_of_sorted(values, static_cast<double>(edge) / static_cast<double>(bins));
    if (quantile == (edges.empty() ? least : edges.back())) tied.push_back(quantile);
    if (edge != bins) edges.push_back(quantile);
  }
  if (tied.empty() && !are_few) return edges;
  std::ranges::sort(values);
  // Means and differences of equal decimals differ in their last bits.
  const double noise = are_few ? 0 : 1e-12 * (most / 2 - least / 2);
  return tie_splitter{values, tied, noise}.edges(bins);
}

}  // namespace hyperlz::detail
