#pragma once

#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/shortlist.hpp>
#include <hyperlz/exec/stream.cuh>
#include <hyperlz/simd/tensor_ops.cuh>
#include <hyperlz/simd/warp.cuh>

// Shortlists on a GPU. The sums of a product stay in registers, and only each point's lowest keys are written.
namespace hyperlz::detail {

struct half_format {
  using number = float16;

  __device__ static number round(float value) { return {__half_as_ushort(__float2half_rn(value))}; }
  __device__ static float usual_error(std::size_t /*dimensions*/) { return 2.1e-4F; }

  /// Measured, because the worst case would leave ten times as many labels in doubt.
  template <class Loops, class Row>
  __device__ static float squared_error(const Row& row, float factor, std::size_t dimensions) {
    return 1.01F * Loops::sum(dimensions, [&](std::size_t at) {
             const float error = row(at) * factor - static_cast<float>(round(row(at) * factor));
             return error * error;
           });
  }
};

/// A block takes `side` points by `side` centres, `step` dimensions at a time, and each of its four warps a quarter.
struct product_shape {
  static constexpr std::uint32_t side = 128;
  static constexpr std::uint32_t step = 32;
  static constexpr std::uint32_t threads = 128;
  static constexpr std::uint32_t stages = 4;               ///< Steps in shared memory or on their way there
  static constexpr std::uint32_t stage_size = side * 4;    ///< In words of 16 bytes
  static constexpr std::uint32_t classes = 8;              ///< The threads that share a point
  static constexpr std::uint32_t most_resident_steps = 8;  ///< Up to here the points stay, and two blocks still fit
};

/// By panel, class and level, and then by point.
struct key_table {
  float* keys;
  std::size_t points;
  std::uint32_t clusters;
  std::uint32_t depth;

  [[nodiscard]] __device__ float& at(std::uint32_t panel, std::uint32_t member, std::uint32_t level,
                                     std::size_t point) const {
    return keys[((panel * product_shape::classes + member) * depth + level) * points + point];
  }

  /// Of the 128 centres of a tile, a class has 16, in pairs.
  __device__ static std::uint32_t centre_at(std::uint32_t member, std::uint32_t place) {
    return place / 16 * product_shape::side + member / 4 * 64 + place % 16 / 2 * 8 + member % 4 * 2 + place % 2;
  }

  [[nodiscard]] __device__ shortlist list_of(std::size_t point) const {
    shortlist list;
    for (std::uint32_t panel = 0; panel * panel_centres < clusters; ++panel) {
      for (std::uint32_t level = 0; level < depth; ++level) {
#pragma unroll
        for (std::uint32_t member = 0; member < product_shape::classes; ++member) {
          const float key = at(panel, member, level, point);
          list.offer(bound_of_key(key), panel * panel_centres + centre_at(member, place_of_key(key)));
          if (level + 1 == depth) list.floor = lesser(list.floor, bound_of_key(key));
        }
      }
    }
    return list;
  }
};

/// Rows of whole steps. The centres are padded to whole tiles.
struct narrow_table {
  float16* rows;
  narrow_terms* terms;
};

struct product_job {
  narrow_table points;
  narrow_table centres;
  std::uint32_t steps;
  bool points_stay;
  key_table out;
};

// NOLINTBEGIN(*-avoid-c-arrays)

/// A row's four words change places from row to row, so that the eight rows of a square lie in different banks.
__device__ inline std::uint32_t staged_word(std::uint32_t row, std::uint32_t word) {
  return 4 * row + (word ^ (row / 2 % 4));
}

/// Starts to copy one step of the rows from `first` on. Those past `last` repeat it.
__device__ inline void stage_step(uint4* stage, const float16* rows, std::uint32_t steps, std::uint32_t step,
                                  std::uint32_t last) {
#pragma unroll
  for (std::uint32_t turn = 0; turn < 4; ++turn) {
    const std::uint32_t row = threadIdx.x / 4 + 32 * turn;
    __pipeline_memcpy_async(
        stage + staged_word(row, threadIdx.x % 4),
        reinterpret_cast<const uint4*>(rows) + ((lesser(row, last) * steps + step) * 4 + threadIdx.x % 4),
        sizeof(uint4));
  }
}

/// One step of a warp's 64 points by 64 centres.
__device__ inline void multiply_step(float4 (&sums)[4][8], const uint4* points, const uint4* centres) {
  const std::uint32_t place = gpu::place_in_warp();
#pragma unroll
  for (std::uint32_t word = 0; word < 4; word += 2) {
    uint4 rows[4];
#pragma unroll
    for (std::uint32_t down = 0; down < 4; ++down)
      rows[down] = gpu::load_squares(points + staged_word(16 * down + place % 16, word + place / 16));
#pragma unroll
    for (std::uint32_t across = 0; across < 8; across += 2) {
      const uint4 columns =
          gpu::load_squares(centres + staged_word(8 * across + place % 8 + place / 16 * 8, word + place / 8 % 2));
#pragma unroll
      for (std::uint32_t down = 0; down < 4; ++down) {
        gpu::add_products(sums[down][across], rows[down], columns.x, columns.y);
        gpu::add_products(sums[down][across + 1], rows[down], columns.z, columns.w);
      }
    }
  }
}

/// One thread's eight points, and their lowest keys in its class.
template <std::size_t Depth>
struct class_keys {
  /// Choosing costs as much as multiplying, so a pass offers only the least of each few.
  static constexpr std::uint32_t group = Depth == pass_depth ? 4 : 1;

  float units[8];
  float bases[8];
  float lowest[8][Depth];

  __device__ void take_tile(const float4 (&sums)[4][8], const narrow_terms* terms, std::uint32_t member,
                            std::uint32_t tile) {
    float least[8];
#pragma unroll
    for (std::uint32_t place = 0; place < 16; ++place) {
      const float2 centre = __ldg(reinterpret_cast<const float2*>(
          terms + tile * product_shape::side + key_table::centre_at(member, 0) + key_table::centre_at(0, place)));
#pragma unroll
      for (std::uint32_t row = 0; row < 8; ++row) {
        const float4& four = sums[row / 2][place / 2];
        const float product = row % 2 == 0 ? (place % 2 == 0 ? four.x : four.y) : (place % 2 == 0 ? four.z : four.w);
        const float bound = bases[row] + centre.y - product * centre.x * units[row];
        float key =
            same_bits<float>((same_bits<std::uint32_t>(bound) & ~(key_places - 1)) | (tile * 16 + place) % key_places);
        key = least[row] = place % group == 0 ? key : fminf(least[row], key);
        if (place % group != group - 1) continue;
#pragma unroll
        for (float& kept : lowest[row]) {
          const float higher = fmaxf(kept, key);
          kept = fminf(kept, key);
          key = higher;
        }
      }
    }
  }
};

/// A block takes one tile of points through one panel of centres.
template <std::size_t Depth>
__global__ void __launch_bounds__(product_shape::threads, 2) find_keys(const __grid_constant__ product_job job) {
  using shape = product_shape;
  const std::size_t first_point = std::size_t{blockIdx.x} * shape::side;
  const auto last_point =
      static_cast<std::uint32_t>(lesser<std::size_t>(job.out.points - first_point, shape::side) - 1);
  const std::uint32_t first_centre = blockIdx.y * panel_centres;
  const std::uint32_t tiles = divide_up(lesser(job.out.clusters - first_centre, panel_centres), shape::side);
  const std::size_t padded = std::size_t{job.steps} * shape::step;
  uint4* centre_stages = gpu::shared_memory<uint4>();
  uint4* point_stages = centre_stages + shape::stages * shape::stage_size;
  const auto stage_of = [&](std::uint32_t turn) { return turn % shape::stages * shape::stage_size; };
  const auto points_at = [&](std::uint32_t turn, std::uint32_t step) {
    return point_stages + (job.points_stay ? step * shape::stage_size : stage_of(turn));
  };
  auto stage_next = [&, tile = 0U, step = 0U](std::uint32_t turn) mutable {
    if (tile < tiles) {
      stage_step(centre_stages + stage_of(turn), job.centres.rows + (first_centre + tile * shape::side) * padded,
                 job.steps, step, shape::side);
      if (tile == 0 || !job.points_stay)
        stage_step(points_at(turn, step), job.points.rows + first_point * padded, job.steps, step, last_point);
    }
    __pipeline_commit();
    step = step + 1 == job.steps ? 0 : step + 1;
    tile += step == 0 ? 1 : 0;
  };
  for (std::uint32_t turn = 0; turn + 1 < shape::stages; ++turn) stage_next(turn);

  const std::uint32_t warp = threadIdx.x / gpu::warp_size;
  const std::uint32_t first_row = warp / 2 * 64 + gpu::place_in_warp() / 4;
  const std::uint32_t member = warp % 2 * 4 + gpu::place_in_warp() % 4;
  class_keys<Depth> own;  // NOLINT(*-member-init)
#pragma unroll
  for (std::uint32_t row = 0; row < 8; ++row) {
    const narrow_terms terms = job.points.terms[first_point + lesser(first_row + 8 * row, last_point)];
    own.units[row] = terms.unit;
    own.bases[row] = terms.base;
    for (float& kept : own.lowest[row]) kept = narrow_terms{}.base;
  }
  for (std::uint32_t tile = 0, turn = 0; tile < tiles; ++tile) {
    float4 sums[4][8] = {};
    for (std::uint32_t step = 0; step < job.steps; ++step, ++turn) {
      __pipeline_wait_prior(shape::stages - 2);
      __syncthreads();
      stage_next(turn + shape::stages - 1);
      multiply_step(sums, points_at(turn, step) + staged_word(warp / 2 * 64, 0),
                    centre_stages + stage_of(turn) + staged_word(warp % 2 * 64, 0));
    }
    own.take_tile(sums, job.centres.terms + first_centre, member, tile);
  }
#pragma unroll
  for (std::uint32_t row = 0; row < 8; ++row) {
#pragma unroll
    for (std::uint32_t level = 0; level < Depth; ++level) {
      if (first_row + 8 * row <= last_point)
        job.out.at(blockIdx.y, member, level, first_point + first_row + 8 * row) = own.lowest[row][level];
    }
  }
}

// NOLINTEND(*-avoid-c-arrays)

template <std::size_t Depth>
void queue_products(const gpu::stream& queue, const narrow_table& points, const narrow_table& centres,
                    std::size_t padded, const key_table& out) {
  using shape = product_shape;
  const auto steps = static_cast<std::uint32_t>(padded / shape::step);
  const auto bytes_with = [](std::size_t point_stages) {
    return (shape::stages + point_stages) * shape::stage_size * sizeof(uint4);
  };
  const bool points_stay = steps <= shape::most_resident_steps && bytes_with(steps) <= queue.max_shared_bytes;
  const dim3 blocks{static_cast<unsigned>(divide_up<std::size_t>(out.points, shape::side)),
                    divide_up(out.clusters, panel_centres)};
  gpu::launch(queue, find_keys<Depth>, {blocks, shape::threads, bytes_with(points_stay ? steps : shape::stages)},
              product_job{points, centres, steps, points_stay, out});
}

}  // namespace hyperlz::detail
