// The other searchers on the CPU, and c(S) alone, which shares their suffix sort.

#include <hyperlz/lz/detail/complexity_impl.hpp>
#include <hyperlz/lz/detail/near/near_impl.hpp>
#include <hyperlz/lz/detail/scan/scan_impl.hpp>
#include <hyperlz/lz/detail/suffix/suffix_array_impl.hpp>
