#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/search/block_descent.cuh>
#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/exec/device_matrix.cuh>
#include <hyperlz/exec/device_set.cuh>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz {
namespace gpu {

/// A `hyperlz::clustering` whose centres and labels are in device memory.
struct clustering {
  device_matrix<double> centres;
  device_matrix<std::uint32_t> labels;  ///< One column
  double objective = 0;
  std::size_t occupied = 0;
  hscm_work work;
  hscm_stop stop = hscm_stop::finished;
};

}  // namespace gpu

namespace detail {

template <class Devices>
backend_maker device_backend_maker(const Devices& devices, const batch_kernel& kernel);

/// Ranks exchange their outputs in host memory, so with several the results come by way of that.
template <class Devices>
struct device_clustering {
  static backend_maker maker(const Devices& devices) { return device_backend_maker(devices, {}); }

  template <quasi_newton Optimizer>
  static backend_maker maker(const Devices& devices, const Optimizer& optimizer) {
    if constexpr (batched_quasi_newton<Optimizer>) {
      return device_backend_maker(devices, make_batch_kernel(optimizer));
    } else {
      return maker(devices);
    }
  }

  template <quasi_newton Optimizer>
  static gpu::clustering fit(const Devices& devices, const point_source& points, const Optimizer& optimizer,
                             const hscm_options& options, const fit_inputs& inputs) {
    gpu::clustering result;
    devices.peers().together([&] {
      result.labels = {devices, points.size, 1};
      const clustering found =
          fit_points(maker(devices, optimizer), devices.peers(), points, any_optimizer{optimizer}, options, inputs,
                     devices.peers().size() == 1 ? result.labels.data() : nullptr);
      if (!found.labels.empty()) result.labels = {devices, found.labels};
      result = {{devices, found.centres.values(), points.dimensions},
                std::move(result.labels),
                found.objective,
                found.occupied,
                found.work,
                found.stop};
    });
    return result;
  }

  static gpu::device_matrix<std::uint32_t> predict(const Devices& devices, gpu::device_view<const double> centres,
                                                   const point_source& points, bool spherical) {
    return measure(devices, centres, points, spherical, &point_outputs::nearest, 1);
  }

  static gpu::device_matrix<double> transform(const Devices& devices, gpu::device_view<const double> centres,
                                              const point_source& points, bool spherical) {
    return measure(devices, centres, points, spherical, &point_outputs::to_all, centres.rows());
  }

 private:
  template <class T>
  static gpu::device_matrix<T> measure(const Devices& devices, gpu::device_view<const double> centres,
                                       const point_source& points, bool spherical, T* point_outputs::* output,
                                       std::size_t columns) {
    gpu::device_matrix<T> result;
    devices.peers().together([&] {
      result = {devices, points.size, columns};
      const gpu::stream& queue = devices.caller();
      const matrix_view<const double> from = centres.raw();
      std::vector<double> copy(from.rows() == 0 ? 0 : (from.rows() - 1) * from.stride() + from.columns());
      queue.copy(copy.data(), from.data(), copy.size() * sizeof(double));
      queue.wait();
      point_outputs outputs{.is_on_device = devices.peers().size() == 1};
      std::vector<T> on_host(outputs.is_on_device ? 0 : result.size());
      outputs.*output = outputs.is_on_device ? result.data() : on_host.data();
      measure_points(maker(devices), devices.peers(), {copy.data(), from.rows(), from.columns(), from.stride()}, points,
                     spherical, outputs);
      queue.copy(result.data(), on_host.data(), on_host.size() * sizeof(T));
      queue.wait();
    });
    return result;
  }
};

}  // namespace detail
}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_CUDA
#include <hyperlz/cluster/detail/hscm_impl.cuh>
#endif
