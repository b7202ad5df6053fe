#pragma once

#include <algorithm>
#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/core/random.hpp>
#include <hyperlz/io/read_points.hpp>
#include <hyperlz/optim/bfgs.hpp>
#include <memory>
#include <string>
#include <vector>

#include "harness.hpp"

#ifdef HYPERLZ_HAS_LIBLBFGS
#include <hyperlz/optim/liblbfgs.hpp>
#endif
#ifdef HYPERLZ_HAS_GSL
#include <hyperlz/optim/gsl_bfgs.hpp>
#endif

namespace hyperlz::bench {

struct cluster_problem {
  std::string name;
  io::point_set set;
  std::size_t clusters = 0;
  double target = 0;  ///< An objective to time the way to, or 0
};

/// Each argument is `FILE:K` or `FILE:K:TARGET`. With none, 3,038 uniform points in a square, the size of pcb3038.
inline std::vector<std::shared_ptr<cluster_problem>> cluster_problems(const arguments& given) {
  std::vector<std::shared_ptr<cluster_problem>> problems;
  for (const std::filesystem::path& argument : given.paths) {
    std::vector<std::string> parts;
    detail::for_each_part(argument.native(), ":", [&](std::string_view part) { parts.emplace_back(part); });
    problems.push_back(std::make_shared<cluster_problem>(
        cluster_problem{detail::bare_stem(parts[0]) + "/k:" + parts.at(1), io::read_points(parts[0]),
                        std::stoul(parts[1]), parts.size() > 2 ? std::stod(parts[2]) : 0}));
  }
  if (!problems.empty()) return problems;
  matrix<double> square{3038, 2};
  detail::random_stream random{given.seed};
  for (double& value : square.values()) value = random.uniform();
  for (const std::size_t clusters : {6U, 100U}) {
    problems.push_back(
        std::make_shared<cluster_problem>(cluster_problem{"square/k:" + std::to_string(clusters), {square}, clusters}));
  }
  return problems;
}

/// Says where the executor should read the points from.
using point_placer = std::function<const std::byte*(std::span<const std::byte>)>;

/// One fit for each seed. The counters are medians; `ms` is of whole fits, labels included.
template <executor Executor, quasi_newton Optimizer>
void time_fits(benchmark::State& state, Executor& exec, const cluster_problem& problem, const point_placer& place,
               hscm_options options, const Optimizer& optimizer, double target) {
  std::vector<double> objectives;
  std::vector<double> times;
  options.clusters = problem.clusters;
  fit_inputs inputs;
  if (target > 0) inputs.on_progress = [target](const hscm_progress& now) { return now.objective > target; };
  std::visit(
      [&]<class Real>(const matrix<Real>& points) {
        const matrix_view placed{reinterpret_cast<const Real*>(place(std::as_bytes(points.values()))), points.rows(),
                                 points.columns()};
        for ([[maybe_unused]] auto iteration : state) {
          times.push_back(1000 * seconds_of([&] {
                            objectives.push_back(hscm{options, optimizer}.fit(exec, placed, inputs).objective);
                          }));
          ++options.seed;
        }
      },
      problem.set.points);
  state.counters["objective"] = median(objectives);
  state.counters["ms"] = median(times);
  if (problem.target > 0) state.counters["percent_above_target"] = 100 * (median(objectives) / problem.target - 1);
}

template <executor Executor>
void add_hscm_benchmarks(const std::string& where, Executor& exec, const std::shared_ptr<cluster_problem>& problem,
                         const point_placer& place) {
  const auto add_fits = [&](const std::string& name, const hscm_options& options, const auto& optimizer,
                            double target = 0) {
    add(where + "/" + name + "/" + problem->name, [=, &exec](auto& state) {
      time_fits(state, exec, *problem, place, options, optimizer, target);
    })->Iterations(9);
  };
  const hyperlz::lbfgs standard;
  add_fits("default", {}, standard);
  add_fits("unsmoothed", {.smooth = false}, standard);
  add_fits("effort:0", {.effort = 0}, standard);
  add_fits("effort:0.1", {.effort = 0.1}, standard);
  add_fits("effort:4", {.effort = 4}, standard);
  if (problem->target > 0) add_fits("to_target", {.effort = 4}, standard, problem->target);

  // Table 1 of the GPU-HSCM paper.
  const hscm_options paper{.method = hscm_method::paper};
  add_fits("paper/lbfgs", paper, standard);
  add_fits("paper/bfgs", paper, bfgs{});
#ifdef HYPERLZ_HAS_LIBLBFGS
  add_fits("paper/liblbfgs", paper, liblbfgs{});
#endif
#ifdef HYPERLZ_HAS_GSL
  add_fits("paper/gsl", paper, gsl_bfgs{});
#endif
}

}  // namespace hyperlz::bench
