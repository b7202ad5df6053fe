#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/cluster/detail/anneal/annealer.hpp>
#include <hyperlz/cluster/detail/anneal/device_products.cuh>
#include <hyperlz/cluster/detail/anneal/membership.hpp>
#include <hyperlz/exec/stream.cuh>
#include <hyperlz/simd/warp.cuh>

// The kernels of a pass, before and after its products.
namespace hyperlz::detail {

/// A warp as a team. A thread always takes the same places, so it may read what it filled.
struct warp_loops {
  __device__ static bool is_leader() { return gpu::place_in_warp() == 0; }

  template <class T, class Value>
  __device__ static void fill(T* out, std::size_t count, const Value& value) {
#pragma unroll 4
    for (std::uint32_t at = gpu::place_in_warp(); at < static_cast<std::uint32_t>(count); at += gpu::warp_size)
      out[at] = value(at);
  }

  template <class Term>
  __device__ static auto sum(std::size_t count, const Term& term) {
    decltype(term(0)) total = 0;
#pragma unroll 4
    for (std::uint32_t at = gpu::place_in_warp(); at < static_cast<std::uint32_t>(count); at += gpu::warp_size)
      total += term(at);
    return gpu::fold_warp(total, [](auto a, auto b) { return a + b; });
  }
};

inline constexpr unsigned team_threads = 128;

template <class Body>
__global__ void __launch_bounds__(team_threads)
    for_each_team_kernel(std::size_t count, const __grid_constant__ Body body) {
  const std::size_t index = (std::size_t{blockIdx.x} * team_threads + threadIdx.x) / gpu::warp_size;
  if (index < count) body(warp_loops{}, static_cast<std::uint32_t>(index));
}

/// Queues `body(warp_loops, index)` for each index below `count`, one a warp.
template <class Body>
void for_each_team(const gpu::stream& queue, std::size_t count, const Body& body) {
  gpu::launch(queue, for_each_team_kernel<Body>,
              {static_cast<unsigned>(divide_up<std::size_t>(count * gpu::warp_size, team_threads)), team_threads},
              count, body);
}

/// The mask of the threads of a warp for which it holds.
__device__ inline unsigned threads_where(bool holds) { return __ballot_sync(gpu::whole_warp, holds ? 1 : 0); }

/// Calls `visit(place)` with each thread of a warp that is in `mask`.
template <class Visit>
__device__ void each_thread_in(unsigned mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(__ffs(static_cast<int>(mask)) - 1);
}

template <class T>
__device__ T value_of_thread(int place, T mine) {
  return __shfl_sync(gpu::whole_warp, mine, place);
}

/// The points that a device takes at once, and those of them that are in a batch.
struct point_chunk {
  framed_points source;
  const double* weights;
  std::size_t first;  ///< Among all points. It is a multiple of any stride.
  point_batch batch;

  [[nodiscard]] HYPERLZ_HOST_DEVICE std::size_t slots() const { return batch.size(source.points.size); }
  [[nodiscard]] __device__ std::uint32_t row(std::size_t slot) const {
    return static_cast<std::uint32_t>(batch.row(static_cast<std::uint32_t>(first) / batch.stride + slot) - first);
  }
  [[nodiscard]] __device__ double weight(std::size_t at) const { return weights != nullptr ? weights[at] : 1; }
};

struct find_farthest {
  point_source points;
  const double* origin;
  unsigned long long* most;  // NOLINT(*-runtime-int): the type that atomicMax takes

  /// A warp takes 32 points.
  __device__ void operator()(warp_loops /*team*/, std::uint32_t run) const {
    unsigned long long bits = 0;  // NOLINT(*-runtime-int)
    for (std::size_t row = std::size_t{run} * gpu::warp_size;
         row < lesser(points.size, (run + std::size_t{1}) * gpu::warp_size); ++row)
      bits = greater(bits, same_bits<decltype(bits)>(exact_square<warp_loops>(points, row, origin)));
    if (warp_loops::is_leader()) atomicMax(most, bits);
  }
};

struct set_first_state {
  centre_state state;

  __device__ void operator()(warp_loops /*team*/, std::uint32_t index) const {
    warp_loops::fill(state.axis(index), state.dimensions,
                     [&, this](std::size_t at) { return first_axis_value(index * state.dimensions + at); });
    if (warp_loops::is_leader()) state.states[index] = {};
  }
};

struct narrow_points {
  point_chunk chunk;
  narrow_table out;
  std::size_t padded;

  __device__ void operator()(warp_loops /*team*/, std::uint32_t slot) const {
    chunk.source.with_reader([&, this](const auto& read) {
      const narrow_terms terms = narrow_row<warp_loops, half_format>(
          read(chunk.row(slot)), chunk.source.points.dimensions, padded, out.rows + slot * padded);
      if (warp_loops::is_leader()) out.terms[slot] = terms;
    });
  }
};

/// An entry is a place in the membership of a point. Those that add to no tally have the number of clusters as their
/// centre.
struct entry_list {
  std::uint32_t* centres;
  std::uint32_t* entries;
};

/// A thread takes a point.
struct share_points {
  point_chunk chunk;
  key_table keys;
  const narrow_terms* terms;
  centre_state state;
  pass_plan plan;
  membership* members;
  entry_list out;

  __device__ void operator()(warp_loops /*team*/, std::uint32_t run) const {
    const std::uint32_t slot = run * gpu::warp_size + gpu::place_in_warp();
    const bool is_used = slot < keys.points;
    const std::uint32_t row = chunk.row(slot);
    shortlist list;
    if (is_used) list = keys.list_of(slot);
    each_thread_in(threads_where(is_used && !estimate_distances(list, terms[slot], state)), [&, this](int place) {
      chunk.source.with_reader([&, this](const auto& read) {
        const shortlist measured = measure_all<warp_loops>(read(value_of_thread(place, row)), state);
        if (gpu::place_in_warp() == static_cast<unsigned>(place)) list = measured;
      });
    });
    if (!is_used) return;
    const membership point = share_point(list, static_cast<float>(chunk.weight(row)), members + slot, state, plan);
    members[slot] = point;
    const auto centre = [&, this](std::size_t at) { return point.counts_at(at) ? point.centres[at] : state.clusters; };
    static_assert(shortlist::length == 4);
    reinterpret_cast<uint4*>(out.centres)[slot] = {centre(0), centre(1), centre(2), centre(3)};
    reinterpret_cast<uint4*>(out.entries)[slot] = {4 * slot, 4 * slot + 1, 4 * slot + 2, 4 * slot + 3};
  }
};

/// A warp takes 32 entries, which are sorted by centre. Each term is rounded by itself, so no sum depends on which
/// entries meet in a warp.
struct tally_entries {
  point_chunk chunk;
  entry_list sorted;
  const membership* members;
  centre_state state;
  bool tracks_splits;

  __device__ void operator()(warp_loops /*team*/, std::uint32_t run) const {
    const std::uint32_t at = run * gpu::warp_size + gpu::place_in_warp();
    const std::uint32_t centre = at < chunk.slots() * shortlist::length ? sorted.centres[at] : state.clusters;
    const bool is_used = centre < state.clusters;
    const unsigned used = threads_where(is_used);
    if (used == 0) return;
    const std::uint32_t entry = is_used ? sorted.entries[at] : 0;
    const membership& point = members[entry / shortlist::length];
    const point_sums sums = point.sums_at(entry % shortlist::length);
    const std::uint32_t row = chunk.row(entry / shortlist::length);
    std::uint32_t part = tracks_splits && is_used && lies_far_out(point, state.states[centre]) ? far_part : 0;
    chunk.source.with_reader([&, this](const auto& read) {
      each_thread_in(threads_where(tracks_splits && is_used && part == 0), [&, this](int place) {
        const std::uint32_t side =
            side_of<warp_loops>(read(value_of_thread(place, row)), state, value_of_thread(place, centre));
        if (gpu::place_in_warp() == static_cast<unsigned>(place)) part = side;
      });
      for (unsigned left = used; left != 0;) {
        const std::uint32_t list = value_of_thread(__ffs(static_cast<int>(left)) - 1, centre * cluster_parts + part);
        const bool is_in = centre * cluster_parts + part == list;
        const unsigned group = threads_where(is_in);
        left &= ~group;
        add_pulls(read, group, row, sums.mass * static_cast<float>(state.tallies.scale), list / cluster_parts,
                  list % cluster_parts);
        state.tallies.encode(list % cluster_parts, is_in ? sums : point_sums{},
                             [&, this](std::uint32_t column, std::int64_t word) {
                               const std::int64_t total = gpu::fold_warp(word, [](auto a, auto b) { return a + b; });
                               if (warp_loops::is_leader())
                                 add(state.tallies.scalars(list / cluster_parts) + column, total);
                             });
      }
    });
  }

 private:
  __device__ static void add(std::int64_t* total, std::int64_t more) {
    atomicAdd(reinterpret_cast<unsigned long long*>(total),
              static_cast<unsigned long long>(more));  // NOLINT(*-runtime-int)
  }

  template <class Read>
  __device__ void add_pulls(const Read& read, unsigned group, std::uint32_t row, float mass, std::uint32_t centre,
                            std::uint32_t part) const {
    constexpr std::size_t loads = 4;  // at once
    const auto dimensions = static_cast<std::uint32_t>(state.dimensions);
    for (std::uint32_t first = 0; first < dimensions; first += loads * gpu::warp_size) {
      const auto each_dimension = [&](const auto& visit) {
        unrolled<loads>([&](std::size_t turn) {
          const auto at = first + static_cast<std::uint32_t>(turn) * gpu::warp_size + gpu::place_in_warp();
          if (at < dimensions) visit(turn, at);
        });
      };
      std::int64_t pulls[loads] = {};  // NOLINT(*-avoid-c-arrays)
      each_thread_in(group, [&, this](int place) {
        const auto its_row = read(value_of_thread(place, row));
        const float its_mass = value_of_thread(place, mass);
        float gaps[loads] = {};  // NOLINT(*-avoid-c-arrays)
        each_dimension(
            [&, this](std::size_t turn, std::uint32_t at) { gaps[turn] = its_row(at) - state.centre(centre)[at]; });
        unrolled<loads>([&](std::size_t turn) { pulls[turn] += __float2ll_rn(its_mass * gaps[turn]); });
      });
      each_dimension(
          [&, this](std::size_t turn, std::uint32_t at) { add(state.tallies.pulls(centre, part) + at, pulls[turn]); });
    }
  }
};

/// A warp takes 32 points, one after another, and writes their part of the objective.
struct label_points {
  point_chunk chunk;
  key_table keys;
  const double* centres;
  point_outputs out;
  double* objectives;
  std::int64_t* has_weight;

  __device__ void operator()(warp_loops /*team*/, std::uint32_t run) const {
    const std::uint32_t first = run * gpu::warp_size;
    const std::uint32_t row = first + gpu::place_in_warp();
    const bool is_used = row < keys.points;
    shortlist own;
    if (is_used) own = keys.list_of(row);
    nearest_centre best{0, 0};
    each_thread_in(threads_where(is_used), [&, this](int place) {
      shortlist list;
      unrolled<shortlist::length>([&](std::size_t at) {
        list.bounds[at] = value_of_thread(place, own.bounds[at]);
        list.centres[at] = value_of_thread(place, own.centres[at]);
      });
      list.floor = value_of_thread(place, own.floor);
      const nearest_centre found =
          find_nearest<warp_loops>(chunk.source, first + static_cast<unsigned>(place), list, centres, keys.clusters);
      if (gpu::place_in_warp() == static_cast<unsigned>(place)) best = found;
    });
    const double weight = is_used ? chunk.weight(row) : 0;
    const double objective = gpu::fold_warp(weight * best.square, [](double a, double b) { return a + b; });
    if (warp_loops::is_leader()) objectives[run] = objective;
    if (weight > 0) has_weight[best.centre] = 1;
    if (is_used && out.nearest != nullptr) out.nearest[row] = best.centre;
    if (is_used && out.to_nearest != nullptr) out.to_nearest[row] = best.square;
  }
};

}  // namespace hyperlz::detail
