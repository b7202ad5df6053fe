#pragma once

#include <thrust/device_ptr.h>

#include <cstddef>
#include <hyperlz/core/device_view.hpp>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_ref.cuh>
#include <string>

namespace hyperlz::gpu {

/// A dense row-major matrix in the memory of an executor's first device. It is taken and freed in the order of the
/// caller's stream, and may outlive the executor. `begin` and `end` are for Thrust.
template <class T>
  requires std::is_arithmetic_v<T>
class device_matrix {
 public:
  device_matrix() = default;

  /// The entries are unwritten. It waits for the caller's stream, so that any stream may then use them.
  device_matrix(const device_ref& devices, std::size_t rows, std::size_t columns)
      : rows_{rows}, columns_{columns}, values_{devices.caller(), checked_size(rows, columns, devices.memory_limit())} {
    devices.caller().wait();
  }

  /// A copy of values in host memory.
  device_matrix(const device_ref& devices, std::span<const T> values, std::size_t columns = 1)
      : device_matrix{devices, values.size() / columns, columns} {
    devices.caller().copy(data(), values.data(), size() * sizeof(T));
    devices.caller().wait();
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] T* data() { return values_.data(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] device_view<T> view() { return {data(), rows_, columns_}; }
  [[nodiscard]] device_view<const T> view() const { return {data(), rows_, columns_}; }
  [[nodiscard]] thrust::device_ptr<T> begin() { return thrust::device_ptr<T>{data()}; }
  [[nodiscard]] thrust::device_ptr<T> end() { return thrust::device_ptr<T>{data() + size()}; }
  [[nodiscard]] thrust::device_ptr<const T> begin() const { return thrust::device_ptr<const T>{data()}; }
  [[nodiscard]] thrust::device_ptr<const T> end() const { return thrust::device_ptr<const T>{data() + size()}; }

  /// Waits for the caller's stream.
  [[nodiscard]] matrix<T> to_host() const {
    auto result = matrix<T>::for_overwrite(rows_, columns_);
    values_.copy_to(result.values());
    return result;
  }

 private:
  static std::size_t checked_size(std::size_t rows, std::size_t columns, std::size_t limit) {
    const double bytes = static_cast<double>(rows) * static_cast<double>(columns) * sizeof(T);
    if (bytes < static_cast<double>(limit)) return rows * columns;
    throw limit_error{"a " + std::to_string(rows) + " by " + std::to_string(columns) + " matrix needs " +
                      detail::describe_bytes(bytes) + " of device memory, but only " +
                      detail::describe_bytes(static_cast<double>(limit)) + " is allowed"};
  }

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  device_buffer<T> values_;
};

}  // namespace hyperlz::gpu
