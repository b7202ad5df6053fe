// The search of a clustering.

#include <hyperlz/cluster/detail/hscm_impl.hpp>
