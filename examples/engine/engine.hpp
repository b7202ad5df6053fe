#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/lz/block_sink.hpp>
#include <hyperlz/lz/near_pairs.hpp>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

// What the command and the Python package share: the library's calls with their policies picked at run time.
namespace hyperlz::runtime {

enum class searcher_name : std::uint8_t { automatic, automaton, suffix_array, scan };
enum class optimizer_name : std::uint8_t { lbfgs, bfgs };

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 4> searcher_spellings{"automatic", "automaton", "suffix-array", "scan"};
inline constexpr std::array<std::string_view, 2> optimizer_spellings{"lbfgs", "bfgs"};

struct matrix_request {
  const sequence_list* rows;
  const sequence_list* columns;  ///< The rows again if null
  any_distance distance;
  std::variant<block_sink<double>, block_sink<float>, block_sink<count_t>> sink;
};

using point_view = std::variant<matrix_view<const double>, matrix_view<const float>, matrix_view<const float16>,
                                matrix_view<const bfloat16>>;

inline std::pair<std::size_t, std::size_t> shape_of(const point_view& points) {
  return std::visit([](auto view) { return std::pair{view.rows(), view.columns()}; }, points);
}

/// Centres that are given, and how points are measured from them.
struct given_centres {
  matrix_view<const double> rows;
  bool spherical = false;

  [[nodiscard]] hscm<> method() const { return hscm{{.spherical = spherical}}; }
};

/// Only this boundary is virtual, so that callers are compiled once and nvcc sees a single file.
class engine {
 public:
  engine() = default;
  engine(const engine&) = delete;
  engine& operator=(const engine&) = delete;
  engine(engine&&) = delete;
  engine& operator=(engine&&) = delete;
  virtual ~engine() = default;

  /// None for an engine on the CPU.
  [[nodiscard]] virtual std::size_t gpus() const = 0;
  [[nodiscard]] virtual std::size_t lanes() const = 0;

  virtual std::vector<count_t> complexities(const sequence_list& items, const run_options& run) = 0;
  virtual void measure(const matrix_request& request, const run_options& run) = 0;
  virtual void find_pairs(const sequence_list& rows, const sequence_list* columns, const nearness& near,
                          const pair_sink& sink, const run_options& run) = 0;
  virtual std::vector<std::uint32_t> deduplicate(const sequence_list& items, const nearness& near,
                                                 const run_options& run) = 0;

  virtual clustering cluster(const point_view& points, const hscm_options& options, optimizer_name optimizer,
                             const fit_inputs& inputs) = 0;
  virtual std::vector<std::uint32_t> predict(const given_centres& centres, const point_view& points) = 0;
  virtual matrix<double> transform(const given_centres& centres, const point_view& points) = 0;
  virtual double objective(const given_centres& centres, const point_view& points, std::span<const double> weights) = 0;
};

/// Whether a job that would take one core this long is worth starting a GPU for.
inline bool repays_gpu(double core_seconds, std::size_t cores) {
  constexpr double gpu_start_seconds = 0.4;
  return core_seconds >= gpu_start_seconds * static_cast<double>(cores);
}

/// A rough time of a clustering on one core. A GPU spends its speed on a longer search, so only the passes over all
/// points count.
inline double clustering_seconds(const point_view& points, std::size_t clusters) {
  const auto [size, dimensions] = shape_of(points);
  return 5e-10 * static_cast<double>(size * (dimensions + 8)) * static_cast<double>(clusters);
}

}  // namespace hyperlz::runtime
