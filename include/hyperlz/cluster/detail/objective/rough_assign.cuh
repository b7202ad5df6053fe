#pragma once

#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/objective/dense_assign.cuh>
#include <hyperlz/exec/device_buffer.cuh>
#include <vector>

// Tensor cores compare a point with all centres in half precision. Where the nearest wins by more than that can
// have erred, it is the nearest in any precision. The other points are listed for `assign_densely`.
namespace hyperlz::detail {

/// A warp covers this many points, centres and dimensions at a time.
struct rough_shape {
  static constexpr std::uint32_t points = 32;
  static constexpr std::uint32_t centres = 128;
  static constexpr std::uint32_t dimensions = 32;
  static constexpr std::uint32_t warps = 4;
};

/// `rough_centres` in device memory.
struct rough_table {
  const double* middle;
  double scale;
  float radius;
  const uint4* negated;
  const float* half_squares;
  std::uint32_t padded_centres;

  /// Bounds the error in |c|²/2 − x·c for a point of this length: 2⁻¹¹ for each factor, and a little a term for
  /// the sums and for values too small for half precision. Past its range nothing is known.
  [[nodiscard]] __device__ float error_at(float length, std::uint32_t dimensions) const {
    const float by_terms = static_cast<float>(dimensions) * 0x1p-20F;
    return length < 6e4F ? radius * (length * (0.001F + by_terms) + radius * by_terms) : HUGE_VALF;
  }
};

/// Adds 16 points times 8 centres over 8 dimensions. A thread has two of the dimensions for rows place / 4 and
/// place / 4 + 8 and for centre place / 4. Its sums are those rows' with centres 2 × (place % 4) and the next.
__device__ inline void add_products(float4& sums, std::uint32_t upper, std::uint32_t lower, std::uint32_t centre) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(upper), "r"(lower), "r"(centre));
}

/// A thread's eight dimensions of one point, from `first` on. Returns their squares.
__device__ inline float load_halves(const device_points& source, const rough_table& table, std::size_t row,
                                    std::uint32_t first, std::uint32_t* pairs) {
  const auto coordinate = [&](std::uint32_t dimension) {
    const std::uint32_t inside = lesser(dimension, static_cast<std::uint32_t>(source.points.dimensions) - 1);
    const auto value = static_cast<float>((source.coordinate(row, inside) - table.middle[inside]) * table.scale);
    return inside == dimension ? value : 0;
  };
  float squares = 0;
#pragma unroll
  for (std::uint32_t pair = 0; pair < 4; ++pair) {
    const float low = coordinate(first + 2 * pair);
    const float high = coordinate(first + 2 * pair + 1);
    squares += low * low + high * high;
    pairs[pair] = __half_as_ushort(__float2half(low)) | std::uint32_t{__half_as_ushort(__float2half(high))} << 16;
  }
  return squares;
}

template <class = void>
__global__ void __launch_bounds__(rough_shape::warps* gpu::warp_size)
    assign_roughly(device_points source, point_runs runs, rough_table table, std::uint32_t* nearest,
                   point_list unsure) {
  constexpr std::uint32_t rows = rough_shape::points / 8;
  constexpr std::uint32_t strips = rough_shape::centres / 8;
  const auto dimensions = static_cast<std::uint32_t>(source.points.dimensions);
  const std::uint32_t steps = divide_up(dimensions, rough_shape::dimensions);
  const std::uint32_t group = gpu::place_in_warp() / 4;
  const std::uint32_t member = gpu::place_in_warp() % 4;
  const std::size_t warp = std::size_t{blockIdx.x} * rough_shape::warps + threadIdx.x / gpu::warp_size;
  const std::size_t first_point = runs.begin + warp * rough_shape::points + group;

  // NOLINTBEGIN(*-avoid-c-arrays)
  best_two<float> found[rows];
  float squares[rows] = {};
  for (std::uint32_t first_centre = 0; first_centre < table.padded_centres; first_centre += rough_shape::centres) {
    float4 sums[strips][rows / 2];
#pragma unroll
    for (std::uint32_t strip = 0; strip < strips; ++strip) {
      const float* start = table.half_squares + first_centre + 8 * strip + 2 * member;
      for (float4& each : sums[strip]) each = {start[0], start[1], start[0], start[1]};
    }
    for (std::uint32_t step = 0; step < steps; ++step) {
      std::uint32_t pairs[rows][4];
#pragma unroll
      for (std::uint32_t row = 0; row < rows; ++row) {
        const float more = load_halves(source, table, source.row_of(lesser(first_point + 8 * row, runs.end - 1)),
                                       step * rough_shape::dimensions + 8 * member, pairs[row]);
        if (first_centre == 0) squares[row] += more;
      }
#pragma unroll
      for (std::uint32_t strip = 0; strip < strips; ++strip) {
        const uint4 words = table.negated[(std::size_t{first_centre + 8 * strip + group} * steps + step) * 4 + member];
        const std::uint32_t centre[4] = {words.x, words.y, words.z, words.w};
#pragma unroll
        for (std::uint32_t pair = 0; pair < 4; ++pair) {
          for (std::uint32_t half = 0; half < rows / 2; ++half)
            add_products(sums[strip][half], pairs[2 * half][pair], pairs[2 * half + 1][pair], centre[pair]);
        }
      }
    }
#pragma unroll
    for (std::uint32_t strip = 0; strip < strips; ++strip) {
      const std::uint32_t centre = first_centre + 8 * strip + 2 * member;
#pragma unroll
      for (std::uint32_t row = 0; row < rows; ++row) {
        const float4& scores = sums[strip][row / 2];
        found[row].offer(row % 2 == 0 ? scores.x : scores.z, centre);
        found[row].offer(row % 2 == 0 ? scores.y : scores.w, centre + 1);
      }
    }
  }
  // NOLINTEND(*-avoid-c-arrays)
#pragma unroll
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (int distance = 1; distance < 4; distance *= 2) {
      found[row].merge_with_thread(distance);
      squares[row] += __shfl_xor_sync(gpu::whole_warp, squares[row], distance);
    }
    const std::size_t point = first_point + 8 * row;
    if (member != row || point >= runs.end) continue;
    nearest[point] = found[row].best_centre;
    if (!(found[row].next - found[row].best > 2 * table.error_at(sqrtf(squares[row]), dimensions))) unsure.add(point);
  }
}

/// Centres around their own mean, scaled so that no coordinate passes 2, and padded to whole steps of a warp.
struct rough_centres {
  std::vector<double> middle;
  double scale = 1;
  float radius = 1;                 ///< No centre is farther from the middle
  buffer<std::uint16_t> negated;    ///< By row, in half precision
  std::vector<float> half_squares;  ///< Infinite for the padding

  template <std::floating_point Real>
  explicit rough_centres(matrix_view<const Real> centres)
      : middle(centres.columns()),
        half_squares(divide_up<std::size_t>(centres.rows(), rough_shape::centres) * rough_shape::centres, HUGE_VALF) {
    const double share = 1 / static_cast<double>(centres.rows());
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      for (std::size_t at = 0; at < middle.size(); ++at) middle[at] += share * centres(centre, at);
    }
    double farthest = 0;
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      for (std::size_t at = 0; at < middle.size(); ++at)
        farthest = greater(farthest, std::abs(centres(centre, at) - middle[at]));
    }
    scale = 1 / power_of_two_near(farthest);
    const std::size_t stride = divide_up<std::size_t>(middle.size(), rough_shape::dimensions) * rough_shape::dimensions;
    negated.assign(half_squares.size() * stride, 0);
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      double square = 0;
      for (std::size_t at = 0; at < middle.size(); ++at) {
        const double value = (centres(centre, at) - middle[at]) * scale;
        negated[centre * stride + at] = __half_as_ushort(__float2half(static_cast<float>(-value)));
        square += value * value;
      }
      half_squares[centre] = static_cast<float>(square / 2);
      radius = greater(radius, static_cast<float>(std::sqrt(square)));
    }
  }

  /// Queues the kernel, which writes `nearest` for all points of `runs` and lists those for which it may be wrong.
  void assign(const gpu::stream& queue, const device_points& source, const point_runs& runs, std::uint32_t* nearest,
              const point_list& unsure) const {
    const gpu::device_buffer<double> device_middle{queue, middle};
    const gpu::device_buffer<std::uint16_t> device_negated{queue, negated};
    const gpu::device_buffer<float> device_squares{queue, half_squares};
    const rough_table table{device_middle.data(),
                            scale,
                            radius,
                            reinterpret_cast<const uint4*>(device_negated.data()),
                            device_squares.data(),
                            static_cast<std::uint32_t>(half_squares.size())};
    const auto blocks = divide_up<std::size_t>(runs.end - runs.begin, rough_shape::warps * rough_shape::points);
    gpu::launch(queue, assign_roughly<>, {static_cast<unsigned>(blocks), rough_shape::warps * gpu::warp_size}, source,
                runs, table, nearest, unsure);
  }
};

}  // namespace hyperlz::detail
