#pragma once

// The library on the CPU and on GPUs. Compile it with nvcc.

#include <hyperlz/cluster/hscm.cuh>
#include <hyperlz/exec/device_set.cuh>
#include <hyperlz/hyperlz.hpp>
#include <hyperlz/lz/automaton.cuh>
#include <hyperlz/lz/scan.cuh>
#include <hyperlz/lz/suffix_array.cuh>
