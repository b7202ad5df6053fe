#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/dense_assign.cuh>
#include <hyperlz/cluster/detail/objective/pass_kernels.cuh>
#include <hyperlz/exec/detail/staged_copy.cuh>
#include <hyperlz/exec/device_buffer.cuh>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// The centres of a pass, in the form that its kernels read. All devices copy from it.
template <std::floating_point Real>
struct staged_centres {
  bool is_dense = false;  ///< The table is by row, for `assign_densely`
  buffer<Real> table;

  void stage(const pass_request& request, std::size_t dimensions) {
    is_dense = dimensions >= objective_tuning::least_dense_dimensions && request.shape.tau == 0 &&
               request.outputs.to_all == nullptr;
    if (!is_dense) {
      tabulate_centres(request.centres, request.clusters, dimensions, table);
      return;
    }
    table.resize(request.clusters * dimensions);
    std::copy_n(request.centres, table.size(), table.begin());
  }
};

/// One device's view of the points, and its share of each pass over them.
template <std::floating_point Real>
class device_share {
 public:
  device_share(const gpu::device_ref& devices, std::size_t device, const point_source& points,
               std::span<const double> weights, const frame& units)
      : devices_{&devices},
        device_{device},
        queue_{devices.queue(device)},
        weights_{queue_, weights},
        origin_{queue_, units.origin},
        source_{points, weights_.data(), origin_.data(), units.scale} {}

  /// The points' coordinates by row.
  [[nodiscard]] gpu::device_buffer<double> gather(std::span<const std::size_t> points) const {
    const gpu::device_buffer<std::size_t> wanted{queue_, points};
    gpu::device_buffer<double> values{queue_, points.size() * dimensions()};
    gpu::for_each(queue_, values.size(), gather_rows{source_, wanted.data(), values.data()});
    return values;
  }

  /// Passes over `runs`, and writes one of `objectives` for each. The sums go to `totals`.
  void run(const pass_request& request, const staged_centres<Real>& centres, point_runs runs, fixed_point_sums sums,
           std::span<double> objectives) {
    totals.assign(request.sums != nullptr ? request.clusters * (dimensions() + 1) : 0, 0);
    if (objectives.empty()) return;
    const gpu::device_buffer<double> run_objectives{queue_, objectives.size()};
    runs.objectives = run_objectives.data();
    const auto copies = static_cast<std::uint32_t>(
        centres.is_dense ? 1 : std::clamp<std::size_t>((1U << 15) / (totals.size() + 1), 1, 16));
    const gpu::device_buffer<Real> table{queue_, centres.table};
    const gpu::device_buffer<unsigned long long> device_totals{queue_, copies * totals.size()};
    device_totals.fill_bytes(0);
    sums.totals = device_totals.data();

    // Outputs are indexed by point, so each has room for all that come before this share.
    const point_outputs& wanted = request.outputs;
    const auto room = [&, this]<class T>(T* out, std::size_t per_point = 1) {
      return gpu::device_buffer<T>{queue_, out != nullptr ? runs.end * per_point : 0};
    };
    const gpu::device_buffer<std::uint32_t> nearest{queue_,
                                                    centres.is_dense || wanted.nearest != nullptr ? runs.end : 0};
    const auto second = room(wanted.second);
    const auto to_nearest = room(wanted.to_nearest);
    const auto to_second = room(wanted.to_second);
    const auto to_all = room(wanted.to_all, request.clusters);
    const point_outputs outputs{nearest.data(), second.data(), to_nearest.data(), to_second.data(), to_all.data()};

    if (!centres.is_dense) {
      pass_by_points(request, runs, table.data(), outputs, sums, copies);
    } else {
      if (request.clusters == 1 && wanted.to_nearest == nullptr) {
        nearest.fill_bytes(0);
      } else {
        const auto blocks = static_cast<unsigned>(divide_up<std::size_t>(runs.end - runs.begin, dense_shape::span));
        gpu::launch(queue_, assign_densely<Real>, {blocks, dense_shape::threads}, source_, runs, table.data(),
                    request.clusters, outputs);
      }
      gpu::launch(queue_, sum_assignments<Real>, shape_for(runs.count()), source_, runs, table.data(), nearest.data(),
                  sums);
    }

    const auto fetch = [&, this]<class T>(const gpu::device_buffer<T>& from, T* out, std::size_t per_point = 1) {
      if (out == nullptr) return;
      const std::size_t first = runs.begin * per_point;
      const std::size_t bytes = (runs.end - runs.begin) * per_point * sizeof(T);
      wanted.is_on_device
          ? queue_.copy(out + first, from.data() + first, bytes)
          : staged_copy(*devices_, device_, out + first, from.data() + first, bytes, cudaMemcpyDeviceToHost);
    };
    fetch(nearest, wanted.nearest);
    fetch(second, wanted.second);
    fetch(to_nearest, wanted.to_nearest);
    fetch(to_second, wanted.to_second);
    fetch(to_all, wanted.to_all, request.clusters);
    device_totals.copy_to(std::span{totals});
    run_objectives.copy_to(objectives);
  }

  std::vector<unsigned long long> totals;

 private:
  [[nodiscard]] std::size_t dimensions() const { return source_.points.dimensions; }

  static gpu::launch_shape shape_for(std::size_t warps) {
    return {static_cast<unsigned>(divide_up<std::size_t>(warps, pass_warps)), pass_warps * gpu::warp_size};
  }

  void pass_by_points(const pass_request& request, const point_runs& runs, const Real* table,
                      const point_outputs& outputs, const fixed_point_sums& sums, std::uint32_t copies) const {
    constexpr std::size_t most_scratch = std::size_t{1} << 27;
    const std::size_t per_warp = (dimensions() + 1) * gpu::warp_size +
                                 (request.shape.tau > 0 ? smoothing_scratch(request.clusters, gpu::warp_size) : 0);
    const gpu::launch_shape shape = shape_for(std::clamp<std::size_t>(most_scratch / per_warp, 1, runs.count()));
    const gpu::device_buffer<Real> scratch{queue_, shape.blocks.x * pass_warps * per_warp};
    const centre_table<Real> centres{table, request.clusters, static_cast<std::uint32_t>(dimensions())};
    gpu::launch(queue_, pass_over_points<Real>, shape,
                device_pass<Real>{source_, runs, centres, request.shape.scaled<Real>(1), outputs, sums, copies,
                                  scratch.data(), per_warp});
    if (copies > 1) gpu::for_each(queue_, totals.size(), add_copies{sums.totals, totals.size(), copies});
  }

  const gpu::device_ref* devices_;
  std::size_t device_;
  gpu::stream queue_;
  gpu::device_buffer<double> weights_;
  gpu::device_buffer<double> origin_;
  device_points source_;
};

}  // namespace hyperlz::detail
