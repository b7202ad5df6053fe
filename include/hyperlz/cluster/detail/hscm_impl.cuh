#pragma once

#include <hyperlz/cluster/detail/device_backend.cuh>
#include <hyperlz/cluster/hscm.cuh>
#include <memory>
#include <span>

namespace hyperlz::detail {

template <class Devices>
backend_maker device_backend_maker(const Devices& devices, const batch_kernel& kernel) {
  return [devices, kernel](const point_source& points, std::span<const double> weights) {
    return std::make_unique<device_backend<Devices>>(devices, points, weights, kernel);
  };
}

}  // namespace hyperlz::detail
