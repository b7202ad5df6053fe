#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/learn/neighbor_vote.hpp>
#include <hyperlz/learn/views.hpp>
#include <hyperlz/lz/any_distance.hpp>
#include <string_view>
#include <vector>

namespace hyperlz {

enum class classifier_kind : std::uint8_t {
  ridge,     ///< `kernel_ridge`
  knn,       ///< A vote of the nearest by the distance itself
  knn_rows,  ///< The paper's: a vote of the nearest by the RMS difference between rows of distances
};

/// In the order of `classifier_kind`.
inline constexpr std::array<std::string_view, 3> classifier_spellings{"ridge", "knn", "knn-rows"};

struct classifier_options {
  classifier_kind kind = classifier_kind::ridge;
  any_distance distance = lzd_symmetric{};                     ///< Any `distance`, or a `distance_name`
  std::vector<symbolizer_options> views = classifier_views();  ///< For series
  std::size_t neighbors = 1;
  vote_weight weight = vote_weight::equal;
  std::size_t landmarks = 0;  ///< 0 is all items, up to `automatic_landmarks`
  std::uint64_t seed = 0;     ///< Picks the landmarks, and the windows that alphabets are learned from
};

}  // namespace hyperlz
