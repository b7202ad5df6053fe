#pragma once

// The library on the CPU and on GPUs. Compile it with nvcc.

#include <hyperlz/cluster/hscm.cuh>
#include <hyperlz/exec/device_set.cuh>
#include <hyperlz/hyperlz.hpp>
#include <hyperlz/lz/complexity.cuh>
#include <hyperlz/lz/distance_matrix.cuh>
#include <hyperlz/lz/nearest_neighbors.cuh>
#include <hyperlz/lz/replicated_index.cuh>
#include <hyperlz/lz/searchers.cuh>
