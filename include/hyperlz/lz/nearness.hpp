#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <hyperlz/lz/any_distance.hpp>
#include <span>

namespace hyperlz {

/// Among one list of items, `first` is the earlier. Between two lists, it is the row.
struct near_pair {
  std::uint32_t first;
  std::uint32_t second;
  double distance;

  friend auto operator<=>(const near_pair&, const near_pair&) = default;
};

struct nearness {
  double within = 0;
  any_distance distance =
      lzd_symmetric{};  ///< Among one list, an asymmetric one counts by the lesser of its two orders

  /// If not, all pairs are measured.
  [[nodiscard]] bool has_bound() const { return distance == distance_name::lzd_symmetric && within < 0.5; }
};

/// Gets the pairs in sorted runs of up to a few million, on the caller's thread. Every rank gets all.
using pair_sink = std::function<void(std::span<const near_pair>)>;

}  // namespace hyperlz
