#pragma once

#include "settings.hpp"

namespace hyperlz::cli {

void run_complexity(const settings& options);
void run_matrix(const settings& options);
void run_neighbors(const settings& options);
void run_pairs(const settings& options);
void run_dedupe(const settings& options);
void run_tree(const settings& options);
void run_cluster(const settings& options);
void run_classify(const settings& options);
void run_predict(const settings& options);

/// Parses the command line into `options`, runs the command, and returns the exit status.
int run_command_line(int argc, char** argv, settings options);

}  // namespace hyperlz::cli
