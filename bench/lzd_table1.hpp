#pragma once

#include <hyperlz/hyperlz.hpp>
#include <string>

#include "harness.hpp"

// Table I of the LZD paper: the matrix of N random strings of 1 MiB, for N from 4 to 16.
namespace hyperlz::bench {

inline sequences table1_strings(std::size_t count, std::uint64_t seed) {
  random_bits random{seed};
  return uniform_texts(random, count, mebibyte, 26);
}

template <executor Executor, searcher<Executor> Searcher>
benchmark::internal::Benchmark* add_table1_column(const std::string& name, Executor& exec, const Searcher& search,
                                                  std::uint64_t seed) {
  return add(name,
             [&exec, search, seed](benchmark::State& state) {
               const sequences items = table1_strings(static_cast<std::size_t>(state.range(0)), seed);
               for ([[maybe_unused]] auto iteration : state)
                 benchmark::DoNotOptimize(distance_matrix(exec, items, lzd{}, search));
             })
      ->ArgName("N")
      ->DenseRange(4, 16, 4);
}

}  // namespace hyperlz::bench
