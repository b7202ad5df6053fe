#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <hyperlz/exec/device_ref.cuh>

namespace hyperlz::detail {

/// Copies between a lane's device and ordinary host memory, and waits. The driver would pass a large copy through
/// its own pinned memory on one thread; here the host's threads share that.
inline void staged_copy(const gpu::device_ref& exec, std::size_t lane, void* to, const void* from, std::size_t bytes,
                        cudaMemcpyKind kind) {
  constexpr std::size_t piece = std::size_t{8} << 20;
  constexpr std::size_t share = std::size_t{256} << 10;
  const gpu::stream& queue = exec.queue(lane);
  const auto on_device = [&](void* target, const void* source, std::size_t size) {
    queue.copy(target, source, size);
    queue.wait();
  };
  const auto on_host = [&](std::byte* target, const std::byte* source, std::size_t size) {
    exec.host().run(divide_up(size, share), [&](std::size_t part, std::size_t /*lane*/) {
      std::memcpy(target + part * share, source + part * share, std::min(share, size - part * share));
    });
  };
  if (bytes < piece / 2) return on_device(to, from, bytes);
  std::byte* pinned = exec.staging(lane, piece).data();
  for (std::size_t done = 0; done < bytes; done += piece) {
    const std::size_t size = std::min(piece, bytes - done);
    std::byte* target = static_cast<std::byte*>(to) + done;
    const std::byte* source = static_cast<const std::byte*>(from) + done;
    if (kind == cudaMemcpyHostToDevice) {
      on_host(pinned, source, size);
      on_device(target, pinned, size);
    } else {
      on_device(pinned, source, size);
      on_host(target, pinned, size);
    }
  }
}

}  // namespace hyperlz::detail
