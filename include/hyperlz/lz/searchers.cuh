#pragma once

#include <cstddef>
#include <hyperlz/exec/device_ref.cuh>
#include <hyperlz/lz/automatic.hpp>
#include <hyperlz/lz/scan.hpp>

// The built-in searchers on GPUs.
namespace hyperlz::detail {

template <class Devices>
struct device_searchers {
  static any_index scan(const Devices& devices, const packed_corpus& items);
  static any_index automaton(const Devices& devices, const packed_corpus& items, std::size_t longest);
  static any_index suffix_array(const Devices& devices, const packed_corpus& items);
};

}  // namespace hyperlz::detail

#ifndef HYPERLZ_COMPILED_CUDA
#include <hyperlz/lz/detail/searchers_impl.cuh>
#endif
