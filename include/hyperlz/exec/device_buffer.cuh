#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/exec/detail/device_guard.cuh>
#include <hyperlz/exec/stream.cuh>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace hyperlz::gpu {

/// Device memory that is taken and given back in the order of one stream.
template <class T>
  requires std::is_trivially_copyable_v<T>
class device_buffer {
 public:
  device_buffer() = default;

  /// The elements are unwritten.
  device_buffer(const stream& queue, std::size_t size) : queue_{queue}, size_{size} {
    if (size == 0) return;
    const detail::device_guard guard{queue.context};
    void* memory = nullptr;
    check(cudaMallocFromPoolAsync(&memory, size * sizeof(T), queue.pool, queue.handle), "allocate device memory");
    data_ = {static_cast<T*>(memory), release{queue.handle, queue.context}};
  }

  /// If `values` lie in ordinary host memory, they may be changed as soon as this returns.
  device_buffer(const stream& queue, std::span<const T> values) : device_buffer{queue, values.size()} {
    if (size_ != 0) queue.copy(data(), values.data(), values.size_bytes());
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  void fill_bytes(unsigned char byte) const {
    if (size_ == 0) return;
    const detail::device_guard guard{queue_.context};
    check(cudaMemsetAsync(data(), byte, size_ * sizeof(T), queue_.handle), "clear device memory");
  }

  /// Copies the elements from `first` on to `out`. Each such copy waits for the stream.
  void copy_to(std::span<T> out, std::size_t first = 0) const {
    if (out.empty()) return;
    queue_.copy(out.data(), data() + first, out.size_bytes());
    queue_.wait();
  }

  /// Copies dense rows to `out`.
  void copy_to(matrix_view<T> out) const {
    if (out.stride() == out.columns()) return copy_to(std::span{out.data(), out.rows() * out.columns()});
    const detail::device_guard guard{queue_.context};
    const std::size_t row_bytes = out.columns() * sizeof(T);
    check(cudaMemcpy2DAsync(out.data(), out.stride() * sizeof(T), data(), row_bytes, row_bytes, out.rows(),
                            cudaMemcpyDefault, queue_.handle),
          "copy from the device");
    queue_.wait();
  }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    copy_to(std::span{values});
    return values;
  }

 private:
  struct release {
    cudaStream_t handle;
    CUcontext context;

    void operator()(T* memory) const {
      const detail::device_guard guard{context};
      cudaFreeAsync(memory, handle);
    }
  };

  stream queue_;
  std::size_t size_ = 0;
  std::unique_ptr<T, release> data_{nullptr, release{nullptr, nullptr}};
};

/// Runs a CUB algorithm, given as `call(scratch, bytes)`, with the scratch memory that it asks for.
template <std::invocable<void*, std::size_t&> Call>
void run_cub(const stream& queue, const Call& call) {
  const detail::device_guard guard{queue.context};
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "plan a CUB algorithm");
  const device_buffer<std::byte> scratch{queue, bytes + 1};
  check(call(scratch.data(), bytes), "run a CUB algorithm");
}

}  // namespace hyperlz::gpu
