#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/io/read_items.hpp>
#include <string>
#include <vector>

namespace hyperlz::cli {

enum class searcher_name : std::uint8_t { automatic, automaton, suffix_array, scan };

enum class distance_name : std::uint8_t {
  lzd,
  lzd_symmetric,
  otu_d,
  otu_d_star,
  otu_d1,
  otu_d1_star,
  otu_d1_star2,
  cosine,
};

/// What the command line asks for.
struct settings {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output = "-";
  io::item_format format = io::item_format::by_extension;
  std::string device = "auto";
  std::size_t threads = 0;
  searcher_name searcher = searcher_name::automatic;
  bool quiet = false;

  std::vector<std::filesystem::path> against;
  distance_name distance = distance_name::lzd;
  bool counts = false;
  bool float32 = false;
};

}  // namespace hyperlz::cli
