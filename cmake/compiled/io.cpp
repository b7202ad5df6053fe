// The readers.

#include <hyperlz/io/detail/read_dataset_impl.hpp>
#include <hyperlz/io/detail/read_points_impl.hpp>
