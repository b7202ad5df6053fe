#pragma once

#include <array>
#include <cstdint>
#include <hyperlz/lz/distances.hpp>
#include <string_view>

// The built-in distances for programs that pick one at run time.
namespace hyperlz {

enum class distance_name : std::uint8_t {
  lzd,
  lzd_symmetric,
  otu_d,
  otu_d_star,
  otu_d1,
  otu_d1_star,
  otu_d1_star2,
  cosine
};

/// In the order of `distance_name`.
inline constexpr std::array<std::string_view, 8> distance_spellings{
    "lzd", "lzd-symmetric", "otu-d", "otu-d-star", "otu-d1", "otu-d1-star", "otu-d1-star2", "cosine"};

constexpr bool is_symmetric(distance_name name) {
  return name != distance_name::lzd && name != distance_name::otu_d1_star;
}

template <class Visitor>
void visit_distance(distance_name name, const Visitor& visitor) {
  switch (name) {
    case distance_name::lzd: return visitor(lzd{});
    case distance_name::lzd_symmetric: return visitor(lzd_symmetric{});
    case distance_name::otu_d: return visitor(otu_d{});
    case distance_name::otu_d_star: return visitor(otu_d_star{});
    case distance_name::otu_d1: return visitor(otu_d1{});
    case distance_name::otu_d1_star: return visitor(otu_d1_star{});
    case distance_name::otu_d1_star2: return visitor(otu_d1_star2{});
    case distance_name::cosine: return visitor(cosine{});
  }
}

}  // namespace hyperlz
