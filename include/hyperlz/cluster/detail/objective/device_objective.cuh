#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundle_pass.hpp>
#include <hyperlz/cluster/detail/objective/dense_assign.cuh>
#include <hyperlz/cluster/detail/objective/device_points.cuh>
#include <hyperlz/cluster/detail/objective/fixed_point_sums.cuh>
#include <hyperlz/cluster/detail/objective/rough_assign.cuh>
#include <hyperlz/exec/detail/staged_copy.cuh>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/exec/device_set.cuh>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

struct gather_rows {
  using index_type = std::size_t;
  device_points source;
  const std::size_t* rows = nullptr;
  double* out = nullptr;

  __device__ void operator()(std::size_t index) const {
    out[index] =
        source.coordinate(source.row_of(rows[index / source.points.dimensions]), index % source.points.dimensions);
  }
};

template <std::floating_point Real>
struct device_pass {  // NOLINT(*-member-init): always given in full
  device_points source;
  point_runs runs;
  centre_table<Real> centres;
  smoothing<Real> shape;
  point_outputs outputs;
  fixed_point_sums sums;
  std::uint32_t sum_copies;  ///< Blocks spread over copies, so that they seldom add to one address at once
  Real* scratch;
  std::size_t scratch_per_warp;
};

inline constexpr unsigned pass_warps = 4;

template <std::floating_point Real>
__global__ void __launch_bounds__(pass_warps* gpu::warp_size) pass_over_points(device_pass<Real> job) {
  using ops = warp_ops<Real>;
  const std::size_t warp = std::size_t{blockIdx.x} * pass_warps + threadIdx.x / ops::width;
  const std::uint32_t dimensions = job.centres.dimensions;
  Real* bundle = job.scratch + warp * job.scratch_per_warp;
  if (job.sums.wanted())
    job.sums.totals += std::size_t{blockIdx.x % job.sum_copies} * job.centres.count * (dimensions + 1);
  bundle_pass<ops, fixed_point_sums> pass{job.centres, false, job.sums};
  for (std::size_t run = warp; run < job.runs.count(); run += gridDim.x * pass_warps) {
    double objective = 0;
    for (std::size_t first = job.runs.begin_of(run); first < job.runs.end_of(run); first += ops::width) {
      const auto count = static_cast<std::uint32_t>(lesser<std::size_t>(ops::width, job.runs.end - first));
      const bool is_used = gpu::place_in_warp() < count;
      const std::size_t point = first + (is_used ? gpu::place_in_warp() : 0);
      const std::size_t row = job.source.row_of(point);
      for (std::uint32_t dimension = 0; dimension < dimensions; ++dimension) {
        ops::store(static_cast<Real>(job.source.coordinate(row, dimension)), bundle + dimension * ops::width);
      }
      ops::store(static_cast<Real>(is_used ? job.source.weight(point) : 0), bundle + dimensions * ops::width);
      objective += run_bundle(pass, bundle, job.shape, job.outputs, first, count, job.centres.count,
                              bundle + (dimensions + 1) * ops::width);
    }
    if (gpu::place_in_warp() == 0) job.runs.objectives[run] = objective;
  }
}

struct add_copies {
  using index_type = std::size_t;
  unsigned long long* totals;
  std::size_t size;
  std::uint32_t copies;

  __device__ void operator()(std::size_t index) const {
    for (std::uint32_t copy = 1; copy < copies; ++copy) totals[index] += totals[copy * size + index];
  }
};

/// Points in the memory of each device of a set. Each takes an equal share of a pass.
template <std::floating_point Real, device_executor Executor>
class device_objective final : public objective_function {
 public:
  /// `sources` has the points for each device. `weights` are for those that are `chosen`.
  device_objective(Executor& exec, std::span<const point_source> sources, std::span<const std::size_t> chosen,
                   std::shared_ptr<const std::vector<double>> weights, const frame& units)
      : objective_function{chosen.empty() ? sources.front().size : chosen.size(), sources.front().dimensions, *weights},
        exec_{&exec},
        peers_{peers_of(exec)},
        weights_{std::move(weights)},
        run_length_{divide_up<std::size_t>(size(), most_runs * gpu::warp_size) * gpu::warp_size},
        objectives_(divide_up(size(), run_length_)),
        shares_(exec.devices()) {
    exec.for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      share& mine = shares_[device];
      mine.chosen = {queue, chosen};
      mine.weights = {queue, *weights_};
      mine.origin = {queue, units.origin};
      mine.source = {sources[device], mine.chosen.data(), mine.weights.data(), mine.origin.data(), units.scale, size()};
    });
  }

  [[nodiscard]] matrix<double> rows(std::span<const std::size_t> points) const override {
    auto result = matrix<double>::for_overwrite(points.size(), dimensions());
    exec_->for_each_device([&, this](std::size_t device, const gpu::stream& queue) {
      if (device != 0) return;
      const gpu::device_buffer<std::size_t> wanted{queue, points};
      const gpu::device_buffer<double> values{queue, result.values().size()};
      gpu::for_each(queue, values.size(), gather_rows{shares_[0].source, wanted.data(), values.data()});
      values.copy_to(result.values());
    });
    return result;
  }

 private:
  static constexpr std::size_t most_runs = 8192;
  static constexpr std::size_t least_rough_work = std::size_t{1} << 33;  ///< Less does not repay a second kernel

  struct share {
    gpu::device_buffer<std::size_t> chosen;
    gpu::device_buffer<double> weights;
    gpu::device_buffer<double> origin;
    device_points source;
    std::vector<unsigned long long> totals;
  };

  double run_pass(const pass_request& request) override {
    if (is_dense(request)) {
      table_.resize(request.clusters * dimensions());
      std::copy_n(request.centres, table_.size(), table_.begin());
      rough_.reset();
      if (request.outputs.to_nearest == nullptr && size() * request.clusters * dimensions() >= least_rough_work)
        rough_.emplace(matrix_view<const Real>{table_.data(), request.clusters, dimensions()});
    } else {
      tabulate_centres(request.centres, request.clusters, dimensions(), table_);
    }
    while (true) {
      const fixed_point_sums sums{nullptr, mass(), expected_};
      exec_->for_each_device(
          [&, this](std::size_t device, const gpu::stream& queue) { run_share(request, sums, device, queue); });
      peers_.exchange(objectives_.data(),
                      [&, this](std::size_t rank) { return peers_.first_of(objectives_.size(), rank); });
      exchange_outputs(peers_, request, [&, this](std::size_t rank) {
        return std::min(size(), peers_.first_of(objectives_.size(), rank) * run_length_);
      });
      const double objective = std::accumulate(objectives_.begin(), objectives_.end(), 0.0);
      work += size() * request.clusters * (dimensions() + (request.shape.tau > 0 ? 16 : 3));
      if (request.sums == nullptr || !std::isfinite(objective)) return objective;

      // The fixed point was placed by the last objective. If that was far off, the pass is made again.
      const double ratio = objective / std::exchange(expected_, objective > 0 ? objective : expected_);
      if (objective > 0 && (ratio > fixed_point_sums::headroom || ratio < 1e-6)) continue;
      write_sums(request, sums);
      return objective;
    }
  }

  void write_sums(const pass_request& request, const fixed_point_sums& sums) const {
    const std::size_t count = sum_count(request);
    std::vector<unsigned long long> by_rank(peers_.size() * count);
    for (const share& each : shares_)
      std::ranges::transform(each.totals, std::span{by_rank}.subspan(peers_.rank() * count),
                             &by_rank[peers_.rank() * count], std::plus{});
    peers_.exchange(by_rank.data(), [&](std::size_t rank) { return rank * count; });
    for (std::size_t at = count; at < by_rank.size(); ++at) by_rank[at % count] += by_rank[at];
    for (std::size_t first = 0; first < count; first += dimensions() + 1) {
      for (std::size_t at = 0; at <= dimensions(); ++at)
        request.sums[first + at] = sums.decode(by_rank[first + at], at == dimensions());
    }
  }

  [[nodiscard]] bool is_dense(const pass_request& request) const {
    return dimensions() >= least_dense_dimensions && request.shape.tau == 0 && request.outputs.to_all == nullptr;
  }

  [[nodiscard]] std::size_t sum_count(const pass_request& request) const {
    return request.sums != nullptr ? request.clusters * (dimensions() + 1) : 0;
  }

  void run_share(const pass_request& request, fixed_point_sums sums, std::size_t device, const gpu::stream& queue) {
    const item_range ours = peers_.my_share(objectives_.size());
    const auto first_run = [&, this](std::size_t number) { return ours.begin + number * ours.size() / shares_.size(); };
    const gpu::device_buffer<double> objectives{queue, first_run(device + 1) - first_run(device)};
    const point_runs runs{first_run(device) * run_length_, std::min(size(), first_run(device + 1) * run_length_),
                          run_length_, objectives.data()};
    share& mine = shares_[device];
    mine.totals.assign(sum_count(request), 0);
    if (objectives.size() == 0) return;

    const bool dense = is_dense(request);
    const auto copies =
        static_cast<std::uint32_t>(dense ? 1 : std::clamp<std::size_t>((1U << 15) / (mine.totals.size() + 1), 1, 16));
    const gpu::device_buffer<Real> table{queue, table_};
    const gpu::device_buffer<unsigned long long> totals{queue, copies * mine.totals.size()};
    totals.fill_bytes(0);
    sums.totals = totals.data();

    // Outputs are indexed by point, so each has room for all that come before this share.
    const point_outputs& wanted = request.outputs;
    const auto room = [&]<class T>(T* host) { return gpu::device_buffer<T>{queue, host != nullptr ? runs.end : 0}; };
    const gpu::device_buffer<std::uint32_t> nearest{queue, dense || wanted.nearest != nullptr ? runs.end : 0};
    const auto second = room(wanted.second);
    const auto to_nearest = room(wanted.to_nearest);
    const auto to_second = room(wanted.to_second);
    const gpu::device_buffer<double> to_all{queue, wanted.to_all != nullptr ? runs.end * request.clusters : 0};
    const point_outputs outputs{nearest.data(), second.data(), to_nearest.data(), to_second.data(), to_all.data()};

    if (dense) {
      if (request.clusters == 1 && wanted.to_nearest == nullptr) {
        nearest.fill_bytes(0);
      } else {
        assign(queue, mine.source, runs, table.data(), request.clusters, outputs);
      }
      gpu::launch(queue, sum_assignments<Real>, shape_for(runs.count()), mine.source, runs, table.data(),
                  nearest.data(), sums);
    } else {
      constexpr std::size_t most_scratch = std::size_t{1} << 27;
      const std::size_t per_warp = (dimensions() + 1) * gpu::warp_size +
                                   (request.shape.tau > 0 ? smoothing_scratch(request.clusters, gpu::warp_size) : 0);
      const gpu::launch_shape shape = shape_for(std::clamp<std::size_t>(most_scratch / per_warp, 1, runs.count()));
      const gpu::device_buffer<Real> scratch{queue, shape.blocks.x * pass_warps * per_warp};
      const centre_table<Real> centres{table.data(), request.clusters, static_cast<std::uint32_t>(dimensions())};
      gpu::launch(queue, pass_over_points<Real>, shape,
                  device_pass<Real>{mine.source, runs, centres, request.shape.scaled<Real>(1), outputs, sums, copies,
                                    scratch.data(), per_warp});
      if (copies > 1) gpu::for_each(queue, mine.totals.size(), add_copies{totals.data(), mine.totals.size(), copies});
    }

    const auto fetch = [&, this]<class T>(const gpu::device_buffer<T>& from, T* host, std::size_t per_point = 1) {
      if (host == nullptr) return;
      staged_copy(*exec_, device, host + runs.begin * per_point, from.data() + runs.begin * per_point,
                  (runs.end - runs.begin) * per_point * sizeof(T), cudaMemcpyDeviceToHost);
    };
    fetch(nearest, wanted.nearest);
    fetch(second, wanted.second);
    fetch(to_nearest, wanted.to_nearest);
    fetch(to_second, wanted.to_second);
    fetch(to_all, wanted.to_all, request.clusters);
    totals.copy_to(std::span{mine.totals});
    objectives.copy_to(std::span{objectives_}.subspan(first_run(device), objectives.size()));
  }

  void assign(const gpu::stream& queue, const device_points& source, const point_runs& runs, const Real* centres,
              std::uint32_t clusters, const point_outputs& outputs) const {
    const gpu::device_buffer<std::size_t> unsure{queue, rough_ ? runs.end - runs.begin : 0};
    const gpu::device_buffer<unsigned long long> unsure_count{queue, rough_ ? 1U : 0U};
    unsure_count.fill_bytes(0);
    const point_list left{unsure.data(), unsure_count.data()};
    if (rough_) rough_->assign(queue, source, runs, outputs.nearest, left);
    gpu::launch(
        queue, assign_densely<Real>,
        {static_cast<unsigned>(divide_up<std::size_t>(runs.end - runs.begin, dense_shape::span)), dense_shape::threads},
        source, runs, left, centres, clusters, outputs);
  }

  static gpu::launch_shape shape_for(std::size_t warps) {
    return {static_cast<unsigned>(divide_up<std::size_t>(warps, pass_warps)), pass_warps * gpu::warp_size};
  }

  Executor* exec_;
  communicator peers_;
  std::shared_ptr<const std::vector<double>> weights_;
  std::size_t run_length_;
  std::vector<double> objectives_;
  std::vector<share> shares_;
  buffer<Real> table_;
  std::optional<rough_centres> rough_;
  double expected_ = mass();
};

}  // namespace hyperlz::detail
