#include "gpu_benchmarks.hpp"

void hyperlz::bench::add_lz_gpu_benchmarks(const arguments& /*given*/) {}
void hyperlz::bench::add_table1_gpu_columns(std::uint64_t /*seed*/) {}
void hyperlz::bench::add_hscm_gpu_benchmarks(const arguments& /*given*/) {}
std::optional<hyperlz::measurer> hyperlz::bench::add_gpu_calls() { return std::nullopt; }
