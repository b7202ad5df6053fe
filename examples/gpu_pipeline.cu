// From sequences in a Thrust vector to a matrix, to clusters, to a Thrust reduction, all in device memory.

#include <thrust/device_vector.h>
#include <thrust/inner_product.h>
#include <thrust/sequence.h>
#include <thrust/tabulate.h>

#include <cstdint>
#include <hyperlz/hyperlz.cuh>
#include <iostream>

constexpr int items = 2000;
constexpr int length = 600;
constexpr int families = 4;

/// Item i is a copy of family i % `families`, with one base in twenty drawn afresh.
struct make_base {
  __device__ static std::uint64_t mix(std::uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15U;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U >> 32;
  }

  __device__ char operator()(std::int64_t at) const {
    const std::uint64_t own = mix(at + families * length);
    return "ACGT"[own % 20 == 0 ? own / 20 % 4 : mix(at % (families * length)) % 4];
  }
};

/// A distance with a `__device__` call operator runs where the matrix is.
struct new_phrases {
  __device__ double operator()(const hyperlz::pair_complexity& c) const {
    return (c.xy + c.yx - c.x - c.y) / (c.x + c.y);
  }
};

int main() {
  if (hyperlz::gpu::device_count() == 0) {
    std::cout << "skipped: no GPU\n";
    return 77;
  }
  thrust::device_vector<char> bases(items * length);
  thrust::device_vector<int> offsets(items + 1);
  hyperlz::gpu::device_set gpus{{0}};
  cudaStream_t stream = nullptr;
  hyperlz::gpu::check(cudaStreamCreate(&stream), "create a stream");
  int like_their_kin = 0;
  {
    const auto thrust_on_stream = thrust::cuda::par_nosync.on(stream);
    const auto exec = hyperlz::gpu::on_stream(gpus, stream);
    thrust::tabulate(thrust_on_stream, bases.begin(), bases.end(), make_base{});
    thrust::sequence(thrust_on_stream, offsets.begin(), offsets.end(), 0, length);

    const auto distances = hyperlz::distance_matrix(exec, hyperlz::gpu::sequences{bases, offsets}, new_phrases{});
    const auto fit = hyperlz::hscm{{.clusters = families, .effort = 0.1}}.fit(exec, distances.view());

    like_their_kin = thrust::inner_product(thrust_on_stream, fit.labels.begin() + families, fit.labels.end(),
                                           fit.labels.begin(), 0, cuda::std::plus<>{}, cuda::std::equal_to<>{});
  }  // The results are freed on the stream, so they go before it does.
  cudaStreamDestroy(stream);

  std::cout << like_their_kin << " of " << items - families
            << " items are in the cluster of the last of their family\n";
  return like_their_kin == items - families ? 0 : 1;
}
