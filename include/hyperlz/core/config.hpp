#pragma once

// HYPERLZ_HOST_DEVICE marks a function that both the CPU loops and the kernels call.
// HYPERLZ_EITHER_SIDE goes before such a template if its arguments may exist on one side only.
#ifdef __CUDACC__
#define HYPERLZ_HOST_DEVICE __host__ __device__
#else
#define HYPERLZ_HOST_DEVICE
#endif

#ifdef __NVCC__
#define HYPERLZ_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HYPERLZ_EITHER_SIDE
#endif

/// An inlined body takes on its caller's instruction set, which is how one body serves AVX2 and the rest.
#define HYPERLZ_INLINE __attribute__((always_inline)) inline
