#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <concepts>
#include <cstddef>
#include <hyperlz/core/arithmetic.hpp>
#include <hyperlz/exec/cuda_error.cuh>
#include <hyperlz/exec/detail/device_guard.cuh>
#include <hyperlz/simd/warp.cuh>
#include <string>

namespace hyperlz::gpu {

/// A view of one lane of one device: where its work is queued, and where its memory comes from.
struct stream {
  cudaStream_t handle = nullptr;
  cudaMemPool_t pool = nullptr;
  CUcontext context = nullptr;
  int device = 0;
  std::size_t multiprocessors = 0;
  std::size_t memory_limit = 0;
  std::size_t max_shared_bytes = 0;  ///< For one block

  void wait() const {
    const detail::device_guard guard{context};
    check(cudaStreamSynchronize(handle), "finish its queued work");
  }

  /// Queues a copy between any two kinds of memory.
  void copy(void* to, const void* from, std::size_t bytes) const {
    const detail::device_guard guard{context};
    if (bytes != 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle), "copy memory");
  }

  [[nodiscard]] cudaPointerAttributes locate(const void* memory) const {
    const detail::device_guard guard{context};
    cudaPointerAttributes where{};
    check(cudaPointerGetAttributes(&where, memory), "find where memory lies");
    return where;
  }

  /// Throws `input_error` unless this device's kernels can reach `memory`. `what` is a plural.
  void require_reach(const void* memory, const std::string& what) const {
    const cudaPointerAttributes where = locate(memory);
    if (where.type == cudaMemoryTypeUnregistered || (where.type == cudaMemoryTypeDevice && where.device != device))
      throw input_error{what + " must be in the memory of the executor's first GPU, number " + std::to_string(device)};
  }
};

struct launch_shape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
};

/// Queues a kernel, and throws `cuda_error` if that fails.
template <class... Parameters, class... Arguments>
void launch(const stream& queue, void (*kernel)(Parameters...), const launch_shape& shape,
            const Arguments&... arguments) {
  const detail::device_guard guard{queue.context};
  if (shape.shared_bytes != 0) {
    // Lanes share this setting, so each raises it as far as it goes and none lowers it for another.
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(queue.max_shared_bytes - attributes.sharedSizeBytes)),
          "reserve shared memory");
  }
  const cudaLaunchConfig_t config{shape.blocks, shape.threads, shape.shared_bytes, queue.handle, nullptr, 0};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

template <class Body>
__global__ void for_each_kernel(std::size_t count, Body body) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) body(static_cast<typename Body::index_type>(index));
}

/// Queues `body(index)` for each index below `count`, one a thread.
template <class Body>
  requires std::unsigned_integral<typename Body::index_type>
void for_each(const stream& queue, std::size_t count, const Body& body) {
  constexpr std::size_t threads = 256;
  if (count == 0) return;
  launch(queue, for_each_kernel<Body>, {static_cast<unsigned>(hyperlz::detail::divide_up(count, threads)), threads},
         count, body);
}

}  // namespace hyperlz::gpu
