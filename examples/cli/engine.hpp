#pragma once

#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/lz/block_sink.hpp>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "settings.hpp"

namespace hyperlz::cli {

struct matrix_request {
  const sequence_list* rows;
  const sequence_list* columns;  ///< The rows again if null
  any_distance distance;
  std::variant<block_sink<double>, block_sink<float>, block_sink<count_t>> sink;
};

using point_view = std::variant<matrix_view<const double>, matrix_view<const float>>;

/// The library's calls on an executor that is picked at run time. Only this boundary is virtual, so that the
/// commands are compiled once and nvcc sees a single file.
class engine {
 public:
  engine() = default;
  engine(const engine&) = delete;
  engine& operator=(const engine&) = delete;
  engine(engine&&) = delete;
  engine& operator=(engine&&) = delete;
  virtual ~engine() = default;

  /// Such as "1 GPU".
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual bool is_gpu() const = 0;
  virtual std::vector<count_t> complexities(const sequence_list& items, const run_options& run) = 0;
  virtual void measure(const matrix_request& request, const run_options& run) = 0;
  virtual clustering cluster(const point_view& points, const hscm_options& options, optimizer_name optimizer,
                             const fit_inputs& inputs) = 0;
};

std::unique_ptr<engine> make_cpu_engine(const settings& options);

/// An empty list means this rank's share of all devices. Throws if there are none, or if this build has no CUDA.
std::unique_ptr<engine> make_gpu_engine(const settings& options, std::vector<int> devices);

/// Follows `--device`. `core_seconds` is a rough cost of the job on one core.
std::unique_ptr<engine> choose_engine(const settings& options, double core_seconds);

}  // namespace hyperlz::cli
