// Passes over shortlists on the CPU.

#include <hyperlz/cluster/detail/anneal/annealer_impl.hpp>
