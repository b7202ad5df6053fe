#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <hyperlz/exec/cuda_error.cuh>

namespace hyperlz::detail {

/// A function of the driver's, found through the runtime so that a program need not link the driver.
template <class Function>
Function* driver_function(const char* name) {
  void* address = nullptr;
  gpu::check(cudaGetDriverEntryPointByVersion(name, &address, CUDA_VERSION, cudaEnableDefault), "reach the driver");
  return reinterpret_cast<Function*>(address);
}

inline CUcontext current_context() {
  static const auto get = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  get(&context);
  return context;
}

inline void make_current(CUcontext context) {
  static const auto set = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  set(context);
}

/// Makes a context current on this thread until the scope ends. A CUDA call on a thread that has none opens one on
/// GPU 0, and so would going back by `cudaSetDevice`. So every call is made under a guard, which restores the context.
class device_guard {
 public:
  explicit device_guard(CUcontext context) : previous_{current_context()}, is_changed_{context != previous_} {
    if (is_changed_) make_current(context);
  }

  device_guard(const device_guard&) = delete;
  device_guard& operator=(const device_guard&) = delete;
  device_guard(device_guard&&) = delete;
  device_guard& operator=(device_guard&&) = delete;

  ~device_guard() {
    if (is_changed_) make_current(previous_);
  }

 private:
  CUcontext previous_;
  bool is_changed_;
};

/// The context that the runtime uses for a device, opened without selecting the device on this thread.
inline CUcontext primary_context(int device) {
  gpu::check(cudaInitDevice(device, 0, 0), "open a device");
  CUcontext context = nullptr;
  driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain")(&context, device);
  // The runtime holds it from here on.
  driver_function<decltype(cuDevicePrimaryCtxRelease)>("cuDevicePrimaryCtxRelease")(device);
  return context;
}

/// Gives a handle back under its context.
template <auto Destroy>
struct cuda_deleter {
  CUcontext context = nullptr;

  void operator()(auto* handle) const {
    const device_guard guard{context};
    Destroy(handle);
  }
};

}  // namespace hyperlz::detail
