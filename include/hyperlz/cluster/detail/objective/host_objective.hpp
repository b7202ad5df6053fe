#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/bundle_pass.hpp>
#include <hyperlz/cluster/detail/objective/bundles.hpp>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/simd/simd_ops.hpp>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Adding up a register's elements is slow, so where there is room each sum keeps them apart until the end.
template <class Ops>
struct host_sums {
  double* totals;
  typename Ops::real* by_element;

  [[nodiscard]] bool wanted() const { return totals != nullptr; }

  HYPERLZ_INLINE void add(std::uint32_t index, const typename Ops::packet& values) const {
    if (by_element != nullptr) {
      Ops::store(Ops::load(by_element + index * Ops::width) + values, by_element + index * Ops::width);
    } else {
      totals[index] += Ops::sum(values);
    }
  }
  HYPERLZ_INLINE void add_mass(std::uint32_t index, const typename Ops::packet& values) const { add(index, values); }
};

/// Points in host memory. Bundles are either kept, or made from the points as a pass reaches them.
template <std::floating_point Real>
class host_objective final : public objective_function {
 public:
  using kept_bundles = std::shared_ptr<const buffer<Real>>;

  host_objective(executor_ref exec, const point_source& points, std::span<const double> weights, frame units,
                 kept_bundles bundles = {})
      : objective_function{points.size, points.dimensions, weights},
        exec_{std::move(exec)},
        points_{points},
        units_{std::move(units)},
        bundles_{std::move(bundles)},
        scratch_(exec_.lanes()) {}

  [[nodiscard]] matrix<double> rows(std::span<const std::size_t> points) const override {
    auto result = matrix<double>::for_overwrite(points.size(), dimensions());
    for (std::size_t row = 0; row < points.size(); ++row) {
      for (std::size_t column = 0; column < dimensions(); ++column) result(row, column) = points_(points[row], column);
    }
    units_.enter(result);
    return result;
  }

 private:
  static constexpr std::size_t width = host_bundle_width;

  double run_pass(const pass_request& request) override {
    const centre_table<Real> centres = tabulate_centres(request.centres, request.clusters, dimensions(), table_);

    // A chunk's row holds its objective, its work and its sums.
    const std::size_t sums = request.sums != nullptr ? request.clusters * (dimensions() + 1) : 0;
    const std::size_t row = divide_up<std::size_t>(2 + sums, 8) * 8;
    const std::size_t chunks = objective_tuning::host_chunks(size(), request.clusters, dimensions());
    const std::size_t bundles = divide_up(size(), width);
    parts_.resize(chunks * row);
    // Loops over two dimensions cost as much as their work, so the search's precision gets a version without.
    const auto run_bundles = dimensions() == 2 ? &host_objective::run_chunk < std::same_as<Real, float> ? 2 : 0 >
                                               : &host_objective::run_chunk<0>;
    const communicator peers = chunks > 1 ? exec_.peers() : communicator{};
    const item_range mine = peers.my_share(chunks);
    exec_.run(mine.size(), [&, this](std::size_t task, std::size_t lane) {
      const std::size_t chunk = mine.begin + task;
      std::fill_n(&parts_[chunk * row], row, 0);
      (this->*run_bundles)(request, centres, chunk * bundles / chunks, (chunk + 1) * bundles / chunks, scratch_[lane],
                           &parts_[chunk * row]);
    });
    peers.exchange(parts_.data(), [&](std::size_t rank) { return peers.first_of(chunks, rank) * row; });
    exchange_outputs(peers, request, [&, this](std::size_t rank) {
      return std::min(size(), peers.first_of(chunks, rank) * bundles / chunks * width);
    });
    for (std::size_t chunk = 1; chunk < chunks; ++chunk) {
      for (std::size_t at = 0; at < row; ++at) parts_[at] += parts_[chunk * row + at];
    }
    std::copy_n(&parts_[2], sums, request.sums);
    work += static_cast<std::uint64_t>(parts_[1]);
    return parts_[0];
  }

  template <std::uint32_t Dimensions>
  void run_chunk(const pass_request& request, const centre_table<Real>& centres, std::size_t begin, std::size_t end,
                 buffer<Real>& scratch, double* part) const {
    const bool boxed = dimensions() <= objective_tuning::most_boxed_dimensions &&
                       (bundles_ || centres.count >= objective_tuning::least_centres_for_unsorted_boxes);
    const std::size_t numbers = bundle_size(dimensions(), width);
    const smoothing<Real> shape = request.shape.scaled<Real>(1);
    const std::size_t sums = request.sums != nullptr ? centres.count * (dimensions() + 1) : 0;
    const std::size_t apart = sums <= 4096 && centres.count <= 2 * (end - begin) ? sums : 0;
    // Kept bundles lie in the order of a kd-tree, so a run of them is near few of many centres.
    const std::size_t run = bundles_ && boxed && centres.count >= objective_tuning::least_centres_for_shortlist
                                ? std::bit_ceil(static_cast<std::size_t>(std::sqrt(centres.count) / 2))
                                : 0;
    buffer<Real> shortlist(run != 0 ? centres.size() : 0);
    buffer<std::uint32_t> shortlisted(run != 0 ? centres.count : 0);
    const std::size_t smoothing_size = shape.tau > 0 ? smoothing_scratch(centres.count, width) : 0;
    scratch.resize(std::max(scratch.size(), numbers + smoothing_size + apart * width));
    Real* by_element = apart != 0 ? &scratch[numbers + smoothing_size] : nullptr;
    std::fill_n(by_element, apart * width, 0);
    call_widest<widest_ops<Real>>([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      using ops = simd_ops<Real, Bytes>;
      bundle_pass<ops, host_sums<ops>, Dimensions> pass{centres, boxed, {sums != 0 ? part + 2 : nullptr, by_element}};
      double objective = 0;
      for (std::size_t bundle = begin; bundle < end; ++bundle) {
        if (run != 0 && (bundle == begin || (bundle & (run - 1)) == 0)) {
          const auto box = box_around(bundles_->data() + bundle * numbers,
                                      std::min(end, (bundle | (run - 1)) + 1) - bundle, dimensions(), width);
          pass.narrow_to(box.data(), reach_of(shape, request.outputs), shortlist.data(), shortlisted.data());
        }
        if (!bundles_) write_bundle(points_, weights(), units_, bundle * width, width, boxed, scratch.data());
        objective +=
            run_bundle(pass, bundles_ ? bundles_->data() + bundle * numbers : scratch.data(), shape, request.outputs,
                       bundle * width, static_cast<std::uint32_t>(std::min(width, size() - bundle * width)),
                       centres.count, scratch.data() + numbers);
      }
      for (std::size_t sum = 0; sum < apart; ++sum) part[2 + sum] = ops::sum(ops::load(by_element + sum * width));
      part[0] = objective;
      part[1] = static_cast<double>(pass.work());
    });
  }

  executor_ref exec_;
  point_source points_;
  frame units_;
  kept_bundles bundles_;
  std::vector<buffer<Real>> scratch_;
  buffer<Real> table_;
  buffer<double> parts_;
};

}  // namespace hyperlz::detail
