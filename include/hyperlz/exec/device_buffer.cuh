#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <hyperlz/core/matrix.hpp>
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
    void* memory = nullptr;
    check(cudaMallocFromPoolAsync(&memory, size * sizeof(T), queue.pool, queue.handle), "allocate device memory");
    data_ = {static_cast<T*>(memory), release{queue.handle}};
  }

  /// `values` lie in ordinary host memory, and may be changed as soon as this returns.
  device_buffer(const stream& queue, std::span<const T> values) : device_buffer{queue, values.size()} {
    if (size_ == 0) return;
    check(cudaMemcpyAsync(data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice, queue.handle),
          "copy to the device");
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  void fill_bytes(unsigned char byte) const {
    if (size_ != 0) check(cudaMemsetAsync(data(), byte, size_ * sizeof(T), queue_.handle), "clear device memory");
  }

  /// Waits for the stream.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    copy_to({values.data(), 1, size_});
    return values;
  }

  /// Copies dense rows to `out`, and waits for the stream.
  void copy_to(matrix_view<T> out) const {
    const std::size_t row_bytes = out.columns() * sizeof(T);
    if (size_ != 0) {
      check(out.stride() == out.columns()
                ? cudaMemcpyAsync(out.data(), data(), out.rows() * row_bytes, cudaMemcpyDeviceToHost, queue_.handle)
                : cudaMemcpy2DAsync(out.data(), out.stride() * sizeof(T), data(), row_bytes, row_bytes, out.rows(),
                                    cudaMemcpyDeviceToHost, queue_.handle),
            "copy from the device");
    }
    queue_.wait();
  }

 private:
  struct release {
    cudaStream_t handle;
    void operator()(T* memory) const { cudaFreeAsync(memory, handle); }
  };

  stream queue_;
  std::size_t size_ = 0;
  std::unique_ptr<T, release> data_{nullptr, release{nullptr}};
};

/// Runs a CUB algorithm, given as `call(scratch, bytes)`, with the scratch memory that it asks for.
template <std::invocable<void*, std::size_t&> Call>
void run_cub(const stream& queue, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "plan a CUB algorithm");
  const device_buffer<std::byte> scratch{queue, bytes + 1};
  check(call(scratch.data(), bytes), "run a CUB algorithm");
}

}  // namespace hyperlz::gpu
