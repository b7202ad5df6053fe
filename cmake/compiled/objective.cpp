// Passes over points on the CPU.

#include <hyperlz/cluster/detail/objective/objective_impl.hpp>
