#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/detail/device_guard.cuh>
#include <hyperlz/exec/stream.cuh>
#include <limits>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace hyperlz::detail {

template <class Handle, auto Destroy>
using cuda_owner = std::unique_ptr<std::remove_pointer_t<Handle>, cuda_deleter<Destroy>>;

/// One device's memory pool, and the stream and pinned memory of each of its lanes.
class device_context {
 public:
  /// A `limit` of 0 takes an equal part, among `sharers`, of most of the free memory.
  device_context(int id, std::size_t lanes, std::size_t limit, std::size_t sharers) : id_{id}, lanes_(lanes) {
    CUcontext context = primary_context(id);
    const device_guard guard{context};
    std::size_t free = 0;
    std::size_t total = 0;
    gpu::check(cudaMemGetInfo(&free, &total), "find the free memory");
    cudaMemPoolProps properties{};
    properties.maxSize = limit / sharers;
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, id};
    gpu::stream shared{.context = context,
                       .device = id,
                       .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
                       .memory_limit = (limit != 0 ? limit : free / 100 * 97) / sharers,
                       .max_shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
    gpu::check(cudaMemPoolCreate(&shared.pool, &properties), "create a memory pool");
    pool_ = {shared.pool, {context}};
    // By default a pool hands its memory back at every synchronisation.
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    gpu::check(cudaMemPoolSetAttribute(shared.pool, cudaMemPoolAttrReleaseThreshold, &keep), "set up a memory pool");
    for (lane& each : lanes_) {
      each.view = shared;
      gpu::check(cudaStreamCreateWithFlags(&each.view.handle, cudaStreamNonBlocking), "create a stream");
      each.stream = {each.view.handle, {context}};
    }
  }

  [[nodiscard]] const gpu::stream& queue(std::size_t number) const { return lanes_[number].view; }

  std::span<std::byte> staging(std::size_t number, std::size_t bytes) {
    lane& owner = lanes_[number];
    if (owner.pinned_bytes < bytes) {
      const device_guard guard{owner.view.context};
      void* memory = nullptr;
      gpu::check(cudaMallocHost(&memory, bytes + bytes / 4), "allocate pinned memory");
      owner.pinned = {static_cast<std::byte*>(memory), {owner.view.context}};
      owner.pinned_bytes = bytes + bytes / 4;
    }
    return {owner.pinned.get(), bytes};
  }

 private:
  struct lane {
    gpu::stream view;
    cuda_owner<cudaStream_t, cudaStreamDestroy> stream;
    cuda_owner<std::byte*, cudaFreeHost> pinned;
    std::size_t pinned_bytes = 0;
  };

  [[nodiscard]] std::size_t attribute(cudaDeviceAttr which) const {
    int value = 0;
    gpu::check(cudaDeviceGetAttribute(&value, which, id_), "read a device's properties");
    return static_cast<std::size_t>(value);
  }

  int id_;
  cuda_owner<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  std::vector<lane> lanes_;
};

}  // namespace hyperlz::detail
