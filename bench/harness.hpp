#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workloads.hpp"

namespace hyperlz::bench {

template <std::invocable Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Registers a benchmark of wall-clock time.
inline benchmark::internal::Benchmark* add(const std::string& name, std::function<void(benchmark::State&)> body) {
  return benchmark::RegisterBenchmark(name.c_str(), std::move(body))->UseRealTime()->Unit(benchmark::kMillisecond);
}

/// A set of sequences that is made or read when a benchmark first asks for it.
class input {
 public:
  input(std::string name, std::function<sequences()> load) : name_{std::move(name)}, load_{std::move(load)} {}

  [[nodiscard]] const std::string& name() const { return name_; }
  const sequences& items() {
    if (!items_) items_ = load_();
    return *items_;
  }

  double symbols() {
    double total = 0;
    for (const std::string& item : items()) total += static_cast<double>(item.size());
    return total;
  }

 private:
  std::string name_;
  std::function<sequences()> load_;
  std::optional<sequences> items_;
};

/// The arguments that Google Benchmark leaves: `[--seed=N] [--all-pairs] [INPUT...]`.
struct arguments {
  std::uint64_t seed = 1;
  bool all_pairs = false;  ///< Run the baseline on every pair, not on a sample
  std::vector<std::filesystem::path> paths;

  arguments(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    for (const std::string word : std::span{argv + 1, argv + argc}) {
      if (word.starts_with("--seed=")) {
        seed = std::stoull(word.substr(word.find('=') + 1));
      } else if (word == "--all-pairs") {
        all_pairs = true;
      } else {
        paths.emplace_back(word);
      }
    }
  }

  /// Each folder or FASTA file that was named, or else the generated workloads.
  [[nodiscard]] std::vector<std::shared_ptr<input>> sequence_sets() const {
    std::vector<std::shared_ptr<input>> sets;
    for (const std::filesystem::path& path : paths) {
      sets.push_back(std::make_shared<input>((path / "").parent_path().filename().string(), [path] {
        return io::read_dataset(serial{}, path, {.as_written = true}).sequences;
      }));
    }
    if (!sets.empty()) return sets;
    for (const workload& each : generated_workloads()) {
      sets.push_back(std::make_shared<input>(each.name, [make = each.make, first = seed] {
        random_bits random{first};
        return make(random);
      }));
    }
    return sets;
  }
};

inline int run_benchmarks() {
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}

}  // namespace hyperlz::bench
