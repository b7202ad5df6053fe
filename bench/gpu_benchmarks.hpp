#pragma once

#include <cstdint>
#include <hyperlz/learn/encoder.hpp>
#include <optional>

#include "harness.hpp"

// One file holds all that nvcc must compile. These add nothing without a GPU.
namespace hyperlz::bench {

void add_lz_gpu_benchmarks(const arguments& given);
void add_table1_gpu_columns(std::uint64_t seed);
void add_hscm_gpu_benchmarks(const arguments& given);

/// Returns the distances for the learners, which need no nvcc.
std::optional<measurer> add_gpu_calls();

}  // namespace hyperlz::bench
