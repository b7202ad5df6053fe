#pragma once

#include "settings.hpp"

namespace hyperlz::cli {

void run_complexity(const settings& options);
void run_matrix(const settings& options);

}  // namespace hyperlz::cli
