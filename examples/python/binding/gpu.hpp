#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "engine/engine.hpp"

// All that nvcc compiles, with no Python in it.
namespace hyperlz::python {

/// Symbols end to end in device memory, with their offsets in host memory.
struct device_items {
  const void* symbols = nullptr;
  std::size_t symbol_bytes = 1;
  std::span<const std::int64_t> offsets;
};

/// Rows, and columns of the same width if there are any.
using device_sides = std::span<const device_items>;

/// Its type says whether it is for distances or for c(XY).
using device_result = std::variant<matrix_view<double>, matrix_view<float>, matrix_view<count_t>>;

/// One job's turn on some GPUs. The calls take data in device memory, and write their results to the caller's there.
class gpu_turn {
 public:
  gpu_turn() = default;
  gpu_turn(const gpu_turn&) = delete;
  gpu_turn& operator=(const gpu_turn&) = delete;
  gpu_turn(gpu_turn&&) = delete;
  gpu_turn& operator=(gpu_turn&&) = delete;
  virtual ~gpu_turn() = default;

  /// For results in host memory.
  virtual runtime::engine& worker() = 0;

  virtual void complexities(const device_items& items, count_t* out, const run_options& run) = 0;
  virtual void measure(device_sides sides, distance_name formula, const device_result& out, const run_options& run) = 0;
  virtual void find_neighbors(device_sides sides, distance_name formula, matrix_view<double> distances,
                              std::uint32_t* indexes, const run_options& run) = 0;

  /// The result has no labels.
  virtual clustering cluster(const runtime::point_view& points, const hscm_options& options, const fit_inputs& inputs,
                             std::uint32_t* labels) = 0;
  virtual void predict(const runtime::given_centres& centres, const runtime::point_view& points,
                       std::uint32_t* labels) = 0;
  virtual void transform(const runtime::given_centres& centres, const runtime::point_view& points,
                         double* distances) = 0;
};

/// A `gpu::device_set`, with the lock on which its jobs take turns.
struct gpu_pool;

/// 0 without a GPU, a driver or CUDA in this build.
int count_gpus();

std::shared_ptr<gpu_pool> open_gpus(const std::vector<int>& ids, std::size_t threads);

/// Waits for the jobs before it, or throws `cancelled` once `stop` is set.
std::unique_ptr<gpu_turn> take_turn(std::shared_ptr<gpu_pool> pool, const std::atomic<bool>& stop);

}  // namespace hyperlz::python
