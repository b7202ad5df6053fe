#pragma once

#include <hyperlz/hyperlz.hpp>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "engine.hpp"

namespace hyperlz::runtime {

struct named_searcher {
  static constexpr bool takes_device_memory = true;

  searcher_name name;

  [[nodiscard]] index_memory memory(const job_size& job) const {
    if (name == searcher_name::automaton) return automaton::memory(job);
    if (name == searcher_name::suffix_array) return suffix_array::memory(job);
    return name == searcher_name::scan ? scan::memory(job) : automatic::memory(job);
  }

  template <executor Executor>
  [[nodiscard]] any_index index(Executor& exec, const packed_corpus& items) const {
    if (name == searcher_name::automaton) return automaton::index(exec, items);
    if (name == searcher_name::suffix_array) return suffix_array::index(exec, items);
    return name == searcher_name::scan ? scan::index(exec, items) : automatic::index(exec, items);
  }
};

template <executor Executor>
class engine_on final : public engine {
 public:
  /// The executor is made from `arguments`.
  template <class... Arguments>
  explicit engine_on(searcher_name search, Arguments&&... arguments)
      : exec_{std::forward<Arguments>(arguments)...}, search_{search} {}

  [[nodiscard]] std::size_t gpus() const override {
    if constexpr (device_executor<Executor>) {
      return exec_.devices();
    } else {
      return 0;
    }
  }

  [[nodiscard]] std::size_t lanes() const override { return exec_.lanes(); }

  std::vector<count_t> complexities(const sequence_list& items, const run_options& run) override {
    return std::visit(
        [&, this](const auto& list) {
          // By its own type, `automatic` knows to keep no index.
          return search_.name == searcher_name::automatic ? complexity(exec_, list, automatic{}, run)
                                                          : complexity(exec_, list, search_, run);
        },
        items);
  }

  void measure(const matrix_request& request, const run_options& run) override {
    std::visit(
        [&, this]<class List>(const List& rows, const auto& sink) {
          request.columns != nullptr
              ? distance_blocks(exec_, rows, std::get<List>(*request.columns), sink, request.distance, search_, run)
              : distance_blocks(exec_, rows, sink, request.distance, search_, run);
        },
        *request.rows, request.sink);
  }

  void find_pairs(const sequence_list& rows, const sequence_list* columns, const nearness& near, const pair_sink& sink,
                  const run_options& run) override {
    std::visit(
        [&, this]<class List>(const List& list) {
          columns != nullptr ? near_pairs_into(exec_, list, std::get<List>(*columns), near, sink, run)
                             : near_pairs_into(exec_, list, near, sink, run);
        },
        rows);
  }

  std::vector<std::uint32_t> deduplicate(const sequence_list& items, const nearness& near,
                                         const run_options& run) override {
    return std::visit([&, this](const auto& list) { return representatives(exec_, list, near, run); }, items);
  }

  clustering cluster(const point_view& points, const hscm_options& options, optimizer_name optimizer,
                     const fit_inputs& inputs) override {
    return std::visit(
        [&, this](auto view) {
          return optimizer == optimizer_name::bfgs ? hscm{options, bfgs{}}.fit(exec_, view, inputs)
                                                   : hscm{options}.fit(exec_, view, inputs);
        },
        points);
  }

  std::vector<std::uint32_t> predict(const given_centres& centres, const point_view& points) override {
    return std::visit([&, this](auto view) { return centres.method().predict(exec_, centres.rows, view); }, points);
  }

  matrix<double> transform(const given_centres& centres, const point_view& points) override {
    return std::visit([&, this](auto view) { return centres.method().transform(exec_, centres.rows, view); }, points);
  }

  double objective(const given_centres& centres, const point_view& points, std::span<const double> weights) override {
    return std::visit([&, this](auto view) { return centres.method().objective(exec_, centres.rows, view, weights); },
                      points);
  }

 private:
  Executor exec_;
  named_searcher search_;
};

}  // namespace hyperlz::runtime
