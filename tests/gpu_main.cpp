#define DOCTEST_CONFIG_IMPLEMENT
#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <iostream>

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
    std::cout << "skipped: " << cudaGetErrorString(status) << '\n';
    return skipped;
  }
  return doctest::Context{argc, argv}.run();
}
