#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/learn/classifier_options.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"

namespace hyperlz::cli {

using namespace runtime;

using paths = std::vector<std::filesystem::path>;

inline constexpr std::array<std::string_view, 8> symbol_options{"--symbols",     "--span",  "--bins",  "--block",
                                                                "--differences", "--order", "--delay", "--preset"};

/// What the command line asks for.
struct settings {
  communicator peers;
  std::size_t local_rank = 0;  ///< Among the ranks on this machine
  std::size_t local_ranks = 1;

  std::string command;
  paths inputs;
  std::filesystem::path output = "-";
  std::filesystem::path plot;
  std::string device = "auto";
  std::size_t threads = 0;
  std::size_t memory = 0;
  std::size_t device_memory = 0;
  std::uint64_t seed = 0;
  searcher_name searcher = searcher_name::automatic;
  bool quiet = false;
  std::set<std::string, std::less<>> given;  ///< The options that the command line names, such as `--bins`

  io::read_options reading;

  bool paper_preset = false;
  symbolizer_options symbols;

  paths against;
  std::optional<distance_name> distance;
  std::size_t landmarks = 0;
  bool counts = false;
  bool float32 = false;
  bool class_column = false;
  std::optional<std::size_t> k;
  double within = 0;
  std::filesystem::path kept;

  hscm_options clustering;
  std::optional<double> time_limit;
  optimizer_name optimizer = optimizer_name::lbfgs;
  std::filesystem::path centers;
  std::filesystem::path init;
  std::filesystem::path assign_to;
  std::filesystem::path weights;

  paths test;
  std::optional<std::size_t> folds;
  bool shuffle_folds = false;
  std::optional<classifier_kind> classifier;
  vote_weight weight = vote_weight::equal;
  bool tfidf = false;
  std::filesystem::path model;
  std::filesystem::path scores;
  std::filesystem::path distances;

  [[nodiscard]] bool names_symbols() const {
    return std::ranges::any_of(symbol_options, [this](std::string_view option) { return given.contains(option); });
  }

  /// No option is ignored. `subject` is what they do not apply to, such as "points".
  void refuse(const std::vector<std::string_view>& options, const std::string& subject) const {
    for (const std::string_view option : options) {
      if (given.contains(option)) throw input_error{std::string{option} + " does not apply to " + subject};
    }
  }

  /// Only the first rank writes and prints.
  [[nodiscard]] bool is_root() const { return peers.rank() == 0; }
};

}  // namespace hyperlz::cli
