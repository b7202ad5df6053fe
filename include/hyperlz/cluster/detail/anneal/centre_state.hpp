#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/point_rows.hpp>
#include <hyperlz/cluster/detail/anneal/shortlist.hpp>

// What annealing keeps for each centre, in host or device memory.
namespace hyperlz::detail {

/// The margins of moves, chosen on the same sets as `anneal_tuning`.
struct move_tuning {
  static constexpr float least_gain = 0.5F;  ///< Over the loss, which shrinks once the neighbors have closed the gap
  static constexpr float sure_gain = 4;
  static constexpr float split_reach = 0.7F;  ///< Of the way to the means of the two sides
  static constexpr float far_cost = 8;        ///< Over the cluster's mean, for a point to lie far out
};

/// What one pass does.
struct pass_plan {
  point_batch batch{};
  float smoothing = 0;           ///< τ, in units of the mean gap between the nearest two centres of a cluster's points
  float step = 1;                ///< How far a centre goes, in units of the way to its mean. At 0 a pass only tallies.
  bool recalls = false;          ///< The pass before took the same points, so their pull on the centres is known
  bool tracks_splits = false;    ///< Tally each cluster in parts
  std::uint32_t moves = 0;       ///< The centres that may move to split other clusters
  std::uint32_t sure_moves = 0;  ///< As many or more, where the gain is beyond doubt
};

/// A cluster is tallied in parts: the two sides of its axis, and the points that lie far out.
inline constexpr std::uint32_t cluster_parts = 3;
inline constexpr std::uint32_t far_part = 2;

/// Sums over some points of one part. All but the first are over those that the cluster owns.
struct point_sums {
  float mass;
  float owned;
  float cost;
  float loss;
};

/// Sums in fixed point, which come out the same however threads, devices and ranks share the points. A cluster's row is
/// Σ mass × (point − centre) for each part, and then the `column`s.
struct tally_table {
  /// Squares span too wide a range for one word, so they have a coarse and a fine one.
  enum column : std::uint8_t {
    masses = 0,
    owned = cluster_parts,
    cost = owned + 1,
    loss = cost + 2,
    columns = loss + 2
  };

  std::int64_t* words;
  std::size_t dimensions;
  double scale;  ///< A power of two. Points lie within 2 of the origin, so no sum passes 64 times their mass.

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t row_size() const { return cluster_parts * dimensions + columns; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::int64_t* pulls(std::size_t centre, std::size_t part) const {
    return words + centre * row_size() + part * dimensions;
  }
  [[nodiscard]] HYPERLZ_HOST_DEVICE std::int64_t* scalars(std::size_t centre) const {
    return pulls(centre, cluster_parts);
  }

  /// Calls `add(column, word)` with the sums of some points of one part. No mass is rounded to nothing.
  HYPERLZ_NO_SIDE_CHECK
  template <class Add>
  HYPERLZ_HOST_DEVICE void encode(std::uint32_t part, const point_sums& sums, const Add& add) const {
    add(masses + part, static_cast<std::int64_t>(ceil(sums.mass * scale)));
    add(owned, static_cast<std::int64_t>(ceil(sums.owned * scale)));
    for (std::uint32_t at = cost; at < columns; at += 2) {
      const double value = (at == cost ? sums.cost : sums.loss) * scale;
      const auto coarse = static_cast<std::int64_t>(value);
      add(at, coarse);
      add(at + 1, static_cast<std::int64_t>((value - static_cast<double>(coarse)) * fine));
    }
  }

  [[nodiscard]] HYPERLZ_HOST_DEVICE double decode(std::size_t centre, std::uint32_t at) const {
    const std::int64_t* word = scalars(centre) + at;
    return (static_cast<double>(word[0]) + (at >= cost ? static_cast<double>(word[1]) / fine : 0)) / scale;
  }

 private:
  static constexpr double fine = 0x1p30;
};

/// What the last pass found. Its costs and losses are of squared distances.
struct cluster_state {
  float mass = 0;      ///< Of the points that gave the centre its place. It is 0 if a move did.
  float mean_gap = 0;  ///< Between its points' nearest two centres
  float mean_cost = HUGE_VALF;
  float cost = 0;
  float loss = 0;              ///< If its points went to their next centres
  float gain = 0;              ///< If it were split
  std::uint32_t idleness = 0;  ///< The clusters that would be missed more
};

/// Tables by row, in the units of `framed_points`.
struct centre_state {
  std::uint32_t clusters = 0;
  std::size_t dimensions = 0;
  float* centres = nullptr;
  float* axes = nullptr;
  float* halves = nullptr;  ///< Two rows a cluster: its centres if it were split
  cluster_state* states = nullptr;
  std::uint32_t* by_loss = nullptr;  ///< The clusters, from the one that would be missed least
  narrow_terms* terms = nullptr;
  tally_table tallies{};

  [[nodiscard]] HYPERLZ_HOST_DEVICE float* centre(std::size_t index) const { return centres + index * dimensions; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE float* axis(std::size_t index) const { return axes + index * dimensions; }
  [[nodiscard]] HYPERLZ_HOST_DEVICE float* half(std::size_t index, std::size_t side) const {
    return halves + (2 * index + side) * dimensions;
  }
};

}  // namespace hyperlz::detail
