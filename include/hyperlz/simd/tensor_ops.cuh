#pragma once

#include <cuda_runtime.h>

#include <cstdint>

// Tensor cores, through the two instructions that every GPU of CUDA 13 has. In a warp, thread t holds rows t / 4 and
// t / 4 + 8 of the sums, in columns 2 × (t % 4) and the next.
namespace hyperlz::gpu {

/// Four squares of 8 by 8 halves. Thread t names row t % 8 of square t / 8, in shared memory.
__device__ inline uint4 load_squares(const uint4* row) {
  uint4 words;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(row)))
               : "memory");
  return words;
}

/// Adds the products of 16 rows and 8 columns over 16 dimensions. The squares of `rows` are the upper and the lower
/// rows in the first 8 dimensions, and then in the last. The columns' are `first` and `last`.
__device__ inline void add_products(float4& sums, const uint4& rows, std::uint32_t first, std::uint32_t last) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
#endif
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(rows.x), "r"(rows.y), "r"(rows.z), "r"(rows.w), "r"(first), "r"(last));
}

}  // namespace hyperlz::gpu
