#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <hyperlz/cluster/detail/anneal/annealer.hpp>
#include <hyperlz/cluster/detail/search/search_context.hpp>
#include <memory>
#include <vector>

namespace hyperlz::detail {

/// Where a fit runs.
class backend {
 public:
  backend() = default;
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;
  backend(backend&&) = delete;
  backend& operator=(backend&&) = delete;
  virtual ~backend() = default;

  [[nodiscard]] virtual executor_ref host() = 0;
  [[nodiscard]] virtual std::unique_ptr<objective_function> all_points(const frame& units) = 0;
  [[nodiscard]] virtual search_context make_context(const frame& units, const weighted_sample& sample,
                                                    std::size_t clusters) = 0;
  [[nodiscard]] virtual std::unique_ptr<annealer> make_annealer(std::size_t clusters) = 0;

  /// What is made from now on multiplies each point by its scale.
  virtual void scale_rows(std::vector<double> scales) = 0;

  /// The result gives `label_storage` once.
  [[nodiscard]] virtual std::function<std::vector<std::uint32_t>()> promise_labels(std::size_t points) {
    return [points] { return label_storage(points); };
  }
};

}  // namespace hyperlz::detail
