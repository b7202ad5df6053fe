#pragma once

#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/lz/distances.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "settings.hpp"

namespace hyperlz::cli {

using sequences = std::span<const std::string>;

struct matrix_request {
  sequences rows;
  std::optional<sequences> columns;  ///< The rows again if absent
  distance_name distance = distance_name::lzd;
  /// Counts are c(XY), whatever the distance.
  std::variant<matrix_view<double>, matrix_view<float>, matrix_view<count_t>> out;
};

/// The library's calls on an executor that is picked at run time. Only this boundary is virtual, so that
/// the commands are compiled once and nvcc sees a single file.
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
  virtual std::vector<count_t> complexities(sequences items, const progress_callback& on_progress) = 0;
  virtual void fill_matrix(const matrix_request& request, const progress_callback& on_progress) = 0;
};

std::unique_ptr<engine> make_cpu_engine(const settings& options);

/// An empty list means all devices. Throws if there are none, or if this build has no CUDA.
std::unique_ptr<engine> make_gpu_engine(const settings& options, const std::vector<int>& devices);

/// Follows `--device`. `core_seconds` is a rough cost of the job on one core.
std::unique_ptr<engine> choose_engine(const settings& options, double core_seconds);

}  // namespace hyperlz::cli
