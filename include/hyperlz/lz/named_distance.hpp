#pragma once

#include <array>
#include <cstdint>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/divergence.hpp>
#include <optional>
#include <string_view>
#include <tuple>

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
  cosine,
  containment,
  divergence,
  jukes_cantor,
};

/// In the order of `distance_name`.
inline constexpr std::array<std::string_view, 11> distance_spellings{
    "lzd",          "lzd-symmetric", "otu-d",       "otu-d-star", "otu-d1",      "otu-d1-star",
    "otu-d1-star2", "cosine",        "containment", "divergence", "jukes-cantor"};

constexpr bool is_symmetric(distance_name name) {
  return name != distance_name::lzd && name != distance_name::otu_d1_star && name != distance_name::containment;
}

/// Whether it is infinite for some pairs.
constexpr bool saturates(distance_name name) {
  return name == distance_name::divergence || name == distance_name::jukes_cantor;
}

namespace detail {

/// In the order of `distance_name`.
using named_distances = std::tuple<lzd, lzd_symmetric, otu_d, otu_d_star, otu_d1, otu_d1_star, otu_d1_star2, cosine,
                                   containment, divergence, jukes_cantor>;

}  // namespace detail

/// Calls `visitor(distance)` with the distance of that name.
template <class Visitor>
void visit_distance(distance_name name, const Visitor& visitor) {
  auto before = static_cast<int>(name);
  std::apply([&](auto... each) { ((before-- == 0 ? static_cast<void>(visitor(each)) : void()), ...); },
             detail::named_distances{});
}

/// The name of a built-in distance.
template <distance Distance>
constexpr std::optional<distance_name> name_of() {
  std::uint8_t before = 0;
  const auto find = [&]<class... Each>(std::tuple<Each...>) {
    return ((std::same_as<Each, Distance> || (++before, false)) || ...);
  };
  if (!find(detail::named_distances{})) return std::nullopt;
  return distance_name{before};
}

}  // namespace hyperlz
