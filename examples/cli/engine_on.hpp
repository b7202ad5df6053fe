#pragma once

#include <hyperlz/hyperlz.hpp>
#include <string>
#include <variant>
#include <vector>

#include "engine.hpp"
#include "report.hpp"

namespace hyperlz::cli {

/// The searcher that `--searcher` names.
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

template <executor Local>
class engine_on final : public engine {
 public:
  template <class... Arguments>
  explicit engine_on(const settings& options, const Arguments&... arguments)
      : exec_{options.peers, arguments...}, search_{options.searcher} {}

  [[nodiscard]] bool is_gpu() const override { return device_executor<Local>; }

  [[nodiscard]] std::string description() const override {
    const std::string ranks = exec_.peers().size() > 1 ? counted(exec_.peers().size(), "rank") + " of " : "";
    if constexpr (device_executor<Local>) {
      return ranks + counted(exec_.devices(), "GPU");
    } else {
      return ranks + counted(exec_.lanes(), "CPU thread");
    }
  }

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

  clustering cluster(const point_view& points, const hscm_options& options, optimizer_name optimizer,
                     const fit_inputs& inputs) override {
    return std::visit(
        [&, this](auto view) {
          return optimizer == optimizer_name::bfgs ? hscm{options, bfgs{}}.fit(exec_, view, inputs)
                                                   : hscm{options}.fit(exec_, view, inputs);
        },
        points);
  }

 private:
  distributed<Local> exec_;
  named_searcher search_;
};

}  // namespace hyperlz::cli
