#pragma once

#include <hyperlz/hyperlz.hpp>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine.hpp"
#include "report.hpp"

namespace hyperlz::cli {

/// The searcher that `--searcher` names.
struct named_searcher {
  searcher_name name;

  template <class... Indexes>
  struct any_index {
    std::variant<Indexes...> index;

    [[nodiscard]] std::span<const count_t> complexities() const {
      return std::visit([](const auto& chosen) { return chosen.complexities(); }, index);
    }
    [[nodiscard]] tile joint_part(const tile& whole) const {
      return std::visit([&](const auto& chosen) { return detail::joint_part_of(chosen, whole); }, index);
    }
    void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
      std::visit([&](const auto& chosen) { chosen.count(pairs, out, lane); }, index);
    }
  };

  [[nodiscard]] index_memory memory(const job_size& job) const {
    if (name == searcher_name::automaton) return automaton::memory(job);
    if (name == searcher_name::suffix_array) return suffix_array::memory(job);
    return name == searcher_name::scan ? scan::memory(job) : automatic::memory(job);
  }

  template <executor Executor>
  [[nodiscard]] auto index(Executor& exec, const packed_corpus& items) const {
    using result = any_index<decltype(automatic{}.index(exec, items)), decltype(automaton{}.index(exec, items)),
                             decltype(suffix_array{}.index(exec, items)), decltype(scan{}.index(exec, items))>;
    if (name == searcher_name::automaton) return result{automaton{}.index(exec, items)};
    if (name == searcher_name::suffix_array) return result{suffix_array{}.index(exec, items)};
    if (name == searcher_name::scan) return result{scan{}.index(exec, items)};
    return result{automatic{}.index(exec, items)};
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
        [&, this]<class Value>(const block_sink<Value>& sink) {
          if constexpr (std::same_as<Value, count_t>) {
            measure_with(request, sink, joint_complexity{}, run);
          } else {
            visit_distance(request.distance,
                           [&, this](const auto& formula) { this->measure_with(request, sink, formula, run); });
          }
        },
        request.sink);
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
  template <matrix_value Value, distance Distance>
  void measure_with(const matrix_request& request, const block_sink<Value>& sink, const Distance& formula,
                    const run_options& run) {
    std::visit(
        [&, this]<class List>(const List& rows) {
          request.columns != nullptr
              ? distance_blocks(exec_, rows, std::get<List>(*request.columns), sink, formula, search_, run)
              : distance_blocks(exec_, rows, sink, formula, search_, run);
        },
        *request.rows);
  }

  distributed<Local> exec_;
  named_searcher search_;
};

}  // namespace hyperlz::cli
