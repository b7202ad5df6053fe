#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/objective_function.hpp>
#include <hyperlz/cluster/detail/search/local_solver.hpp>
#include <hyperlz/cluster/detail/search/refine.hpp>
#include <hyperlz/optim/detail/any_optimizer.hpp>
#include <span>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// A `local_solver` for centres in host memory, which ends when the objective's time is up.
class host_solver {
  struct out_of_time {};

  struct pass_over {
    objective_function* f;
    std::uint32_t clusters;
    double* bound;

    double operator()(const double* centres, const smoothing<double>& shape, double* sums) const {
      if (f->until.has_passed()) throw out_of_time{};
      const double objective = f->pass({centres, clusters, sums, shape});
      *bound = shape.tau > 0 ? HUGE_VAL : objective;
      return objective;
    }
  };

 public:
  host_solver(objective_function& f, matrix<double>& centres)
      : workspace_(solver_workspace(centres.rows(), centres.columns()) + 1),
        solver_{{&f, static_cast<std::uint32_t>(centres.rows()), &workspace_.back()},
                centres.values().data(),
                static_cast<std::uint32_t>(centres.rows()),
                static_cast<std::uint32_t>(centres.columns()),
                workspace_.data()} {
    workspace_.back() = HUGE_VAL;
  }

  /// Returns the objective that `steps(solver)` does or, if time runs out first, an upper bound on it.
  template <class Steps>
  double run(const Steps& steps) {
    try {
      return steps(solver_);
    } catch (const out_of_time&) {
      return workspace_.back();
    }
  }

  double lloyd(std::uint32_t steps, double tolerance) {
    return run([&](auto& solver) { return solver.lloyd(steps, tolerance); });
  }

  [[nodiscard]] double mass_of(std::size_t centre) const { return solver_.mass_of(centre); }

 private:
  std::vector<double> workspace_;  ///< Ends with the bound
  local_solver<serial_loops, pass_over> solver_;
};

/// Centres on their way to a minimum.
struct candidate {
  matrix<double> centres;
  descent_plan plan{};
  std::vector<double> masses{};
  double objective = 0;
  std::uint64_t passes = 0;
  std::uint64_t work = 0;

  /// Runs `action`, and charges this candidate with what it does on `land`.
  template <std::invocable Action>
  void pay_for(objective_function& f, const Action& action) {
    const std::uint64_t passes_before = f.passes;
    const std::uint64_t work_before = f.work;
    action();
    passes += std::exchange(f.passes, passes_before) - passes_before;
    work += std::exchange(f.work, work_before) - work_before;
  }

  void descend(objective_function& f, const any_optimizer& optimizer) {
    host_solver solver{f, centres};
    pay_for(f,
            [&, this] { objective = solver.run([&, this](auto& local) { return local.descend(plan, optimizer); }); });
    masses.resize(centres.rows());
    for (std::size_t centre = 0; centre < masses.size(); ++centre) masses[centre] = solver.mass_of(centre);
  }

  void polish(objective_function& f) {
    pay_for(f, [&, this] { objective = move_points(f, centres, objective, 10); });
  }
};

/// Each rank has finished its share of `batch`, and gets the others'. All have the right shape already.
inline void exchange_candidates(const communicator& peers, std::span<candidate* const> batch) {
  if (peers.size() == 1) return;
  std::vector<double> values;
  std::vector<std::size_t> offsets{0};
  for (candidate* each : batch) {
    each->masses.resize(each->centres.rows());
    values.insert(values.end(), {each->objective, static_cast<double>(each->passes), static_cast<double>(each->work)});
    values.insert(values.end(), each->masses.begin(), each->masses.end());
    values.insert(values.end(), each->centres.values().begin(), each->centres.values().end());
    offsets.push_back(values.size());
  }
  peers.exchange(values.data(), [&](std::size_t rank) { return offsets[peers.first_of(batch.size(), rank)]; });
  for (std::size_t at = 0; at < batch.size(); ++at) {
    candidate& each = *batch[at];
    const double* from = &values[offsets[at]];
    each.objective = from[0];
    each.passes = static_cast<std::uint64_t>(from[1]);
    each.work = static_cast<std::uint64_t>(from[2]);
    std::copy_n(from + 3, each.masses.size(), each.masses.begin());
    std::copy_n(from + 3 + each.masses.size(), each.centres.values().size(), each.centres.values().begin());
  }
}

}  // namespace hyperlz::detail
