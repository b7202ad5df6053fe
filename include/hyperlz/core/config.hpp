#pragma once

/// Marks a function that both the CPU loops and the kernels call.
#ifdef __CUDACC__
#define HYPERLZ_HOST_DEVICE __host__ __device__
#else
#define HYPERLZ_HOST_DEVICE
#endif

/// These enclose such templates whose arguments may exist on one side only, such as a CPU's vector type.
/// Each instance is used only on its own side, which nvcc cannot tell. Its warnings about implicit conversions
/// have no place in the source, so a function that makes one also needs HYPERLZ_CONVERTS_LANES.
#ifdef __NVCC__
#define HYPERLZ_BEGIN_EITHER_SIDE _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 20011, 20013, 20014, 20015")
#define HYPERLZ_END_EITHER_SIDE _Pragma("nv_diagnostic pop")
#define HYPERLZ_CONVERTS_LANES _Pragma("nv_exec_check_disable")
#else
#define HYPERLZ_BEGIN_EITHER_SIDE
#define HYPERLZ_END_EITHER_SIDE
#define HYPERLZ_CONVERTS_LANES
#endif

/// An inlined body takes on its caller's instruction set, which is how one body serves AVX2 and the rest.
#define HYPERLZ_INLINE __attribute__((always_inline)) inline
