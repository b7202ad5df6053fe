#pragma once

#include <cuda_runtime.h>

namespace hyperlz::gpu {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned whole_warp = ~0U;

__device__ inline unsigned place_in_warp() { return threadIdx.x % warp_size; }

/// Gives every thread of a warp the same fold of all their values, in a fixed order.
template <class T, class Merge>
__device__ T fold_warp(T value, Merge merge) {
  for (int distance = warp_size / 2; distance != 0; distance /= 2)
    value = merge(value, __shfl_xor_sync(whole_warp, value, distance));
  return value;
}

/// The block's dynamic shared memory, aligned to 16 bytes.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ uint4 shared_words[];  // NOLINT(*-avoid-c-arrays)
  return reinterpret_cast<T*>(shared_words);
}

}  // namespace hyperlz::gpu
