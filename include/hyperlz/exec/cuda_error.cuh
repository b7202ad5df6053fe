#pragma once

#include <cuda_runtime.h>

#include <hyperlz/core/error.hpp>
#include <string>

namespace hyperlz::gpu {

/// A CUDA call failed. The message holds the driver's reason.
class cuda_error : public device_error {
 public:
  cuda_error(cudaError_t code, const std::string& action)
      : device_error{"CUDA could not " + action + ": " + cudaGetErrorString(code), code == cudaErrorMemoryAllocation},
        code_{code} {}

  [[nodiscard]] cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

/// Throws `cuda_error` unless `status` is success. `action` completes "CUDA could not ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // Otherwise the next launch on this thread would report the same failure again.
  static_cast<void>(cudaGetLastError());
  throw cuda_error{status, action};
}

}  // namespace hyperlz::gpu
