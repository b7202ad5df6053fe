#pragma once

/// Marks a function that both the CPU loops and the kernels call.
#ifdef __CUDACC__
#define HYPERLZ_HOST_DEVICE __host__ __device__
#else
#define HYPERLZ_HOST_DEVICE
#endif

/// Marks a definition in an `_impl` header. A program that links `hyperlz::compiled` leaves those headers out, and
/// sees only the declarations.
#ifdef HYPERLZ_BUILDING_COMPILED
#define HYPERLZ_IMPL
#else
#define HYPERLZ_IMPL inline
#endif

/// These enclose such templates whose arguments may exist on one side only, such as a CPU's vector type.
/// Each instance is used only on its own side, which nvcc cannot tell. Its warnings about implicit conversions
/// have no place in the source, so a function that makes one also needs HYPERLZ_NO_SIDE_CHECK.
#ifdef __NVCC__
#define HYPERLZ_BEGIN_EITHER_SIDE _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 20011, 20013, 20014, 20015")
#define HYPERLZ_END_EITHER_SIDE _Pragma("nv_diagnostic pop")
#define HYPERLZ_NO_SIDE_CHECK _Pragma("nv_exec_check_disable")
#else
#define HYPERLZ_BEGIN_EITHER_SIDE
#define HYPERLZ_END_EITHER_SIDE
#define HYPERLZ_NO_SIDE_CHECK
#endif

/// Keeps a function from being copied into every caller on the host, which would only lengthen compiling.
#ifdef __CUDA_ARCH__
#define HYPERLZ_APART
#else
#define HYPERLZ_APART __attribute__((noinline))
#endif

/// An inlined body takes on its caller's instruction set, which is how one body serves AVX2 and the rest.
/// Every layer from `call_widest` down to a register needs these, or -O2 and clang leave calls in the inner loops.
#define HYPERLZ_INLINE_LAMBDA __attribute__((always_inline))
#define HYPERLZ_INLINE HYPERLZ_INLINE_LAMBDA inline

/// Before a loop over a few registers. nvcc passes no such pragma on to the host's compiler.
#ifdef __CUDA_ARCH__
#define HYPERLZ_UNROLL _Pragma("unroll")
#elif defined(__NVCC__)
#define HYPERLZ_UNROLL
#else
#define HYPERLZ_UNROLL _Pragma("GCC unroll 8")
#endif

/// Before a short loop that GCC would unroll too early to see that it is one vector instruction.
#if defined(__NVCC__) || defined(__clang__)
#define HYPERLZ_KEEP_LOOP
#else
#define HYPERLZ_KEEP_LOOP _Pragma("GCC unroll 4")
#endif
