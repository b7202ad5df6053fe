#pragma once

// The library on the CPU. It needs the standard library and threads only.

#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/core/corpus.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/exec/distributed.hpp>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/automaton.hpp>
#include <hyperlz/lz/complexity.hpp>
#include <hyperlz/lz/distance_matrix.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/near_pairs.hpp>
#include <hyperlz/lz/nearest_neighbors.hpp>
#include <hyperlz/lz/scan.hpp>
#include <hyperlz/lz/suffix_array.hpp>
#include <hyperlz/optim/bfgs.hpp>
#include <hyperlz/optim/lbfgs.hpp>
