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
    void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
      std::visit([&](const auto& chosen) { chosen.count(pairs, out, lane); }, index);
    }
  };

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

template <class Visitor>
void visit_distance(distance_name name, const Visitor& visitor) {
  switch (name) {
    case distance_name::lzd: return visitor(lzd{});
    case distance_name::lzd_symmetric: return visitor(lzd_symmetric{});
    case distance_name::otu_d: return visitor(otu_d{});
    case distance_name::otu_d_star: return visitor(otu_d_star{});
    case distance_name::otu_d1: return visitor(otu_d1{});
    case distance_name::otu_d1_star: return visitor(otu_d1_star{});
    case distance_name::otu_d1_star2: return visitor(otu_d1_star2{});
    case distance_name::cosine: return visitor(cosine{});
  }
}

template <executor Executor>
class engine_on final : public engine {
 public:
  template <class... Arguments>
  explicit engine_on(const settings& options, const Arguments&... arguments)
      : exec_{arguments...}, search_{options.searcher} {}

  [[nodiscard]] std::string description() const override {
    if constexpr (device_executor<Executor>) {
      return counted(exec_.devices(), "GPU");
    } else {
      return counted(exec_.lanes(), "CPU thread");
    }
  }

  std::vector<count_t> complexities(sequences items, const progress_callback& on_progress) override {
    // By its own type, `automatic` knows to keep no index.
    return search_.name == searcher_name::automatic ? complexity(exec_, items, automatic{}, on_progress)
                                                    : complexity(exec_, items, search_, on_progress);
  }

  void fill_matrix(const matrix_request& request, const progress_callback& on_progress) override {
    std::visit(
        [&]<class Value>(matrix_view<Value> out) {
          if constexpr (std::same_as<Value, count_t>) {
            fill(request, out, joint_complexity{}, on_progress);
          } else {
            visit_distance(request.distance,
                           [&](const auto& measure) { this->fill(request, out, measure, on_progress); });
          }
        },
        request.out);
  }

 private:
  template <matrix_value Value, distance Distance>
  void fill(const matrix_request& request, matrix_view<Value> out, const Distance& measure,
            const progress_callback& on_progress) {
    if (request.columns) {
      distance_matrix_into(exec_, request.rows, *request.columns, out, measure, search_, on_progress);
    } else {
      distance_matrix_into(exec_, request.rows, out, measure, search_, on_progress);
    }
  }

  Executor exec_;
  named_searcher search_;
};

}  // namespace hyperlz::cli
