#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/suffix/earlier_neighbors.hpp>
#include <hyperlz/lz/detail/suffix/item_batch.cuh>
#include <hyperlz/lz/detail/suffix/warp_finders.cuh>

namespace hyperlz::detail {

/// Positions in suffix order, and above them levels that hold the least of every few entries below.
/// Each level is padded with `none` to whole nodes.
struct minimum_tree {
  static constexpr std::uint32_t fan_out = 8;
  static constexpr std::uint32_t none = ~0U;

  std::uint32_t* entries = nullptr;
  std::uint32_t level_starts[13]{};  // NOLINT(*-avoid-c-arrays): kernels cannot use std::array
  std::uint32_t levels = 0;

  explicit minimum_tree(std::uint32_t leaves) {
    for (std::uint32_t nodes = leaves; levels == 0 || nodes > 1; ++levels) {
      nodes = divide_up(nodes, fan_out);
      level_starts[levels + 1] = level_starts[levels] + nodes * fan_out;
    }
  }

  /// The nearest leaf that is less than leaf `at`, to its left (-1) or right (+1).
  template <int Direction>
  [[nodiscard]] __device__ std::uint32_t nearest_less(std::uint32_t at) const {
    constexpr auto step = static_cast<std::uint32_t>(Direction);
    constexpr std::uint32_t last_child = Direction < 0 ? 0 : fan_out - 1;
    const std::uint32_t value = entries[at];
    std::uint32_t level = 0;
    do {
      for (; at % fan_out == last_child; at /= fan_out) {
        if (++level == levels) return none;
      }
      at += step;
    } while (entries[level_starts[level] + at] >= value);
    while (level-- > 0) {
      at = at * fan_out + (fan_out - 1 - last_child);
      while (entries[level_starts[level] + at] >= value) at += step;
    }
    return entries[at];
  }
};

struct write_minima {
  using index_type = std::uint32_t;
  const std::uint32_t* children;
  std::uint32_t* parents;

  __device__ void operator()(std::uint32_t node) const {
    std::uint32_t least = minimum_tree::none;
    for (std::uint32_t child = 0; child < minimum_tree::fan_out; ++child)
      least = lesser(least, children[node * minimum_tree::fan_out + child]);
    parents[node] = least;
  }
};

struct write_earlier_neighbors {
  using index_type = std::uint32_t;
  item_batch batch;
  minimum_tree tree;
  earlier_neighbors* neighbors;

  __device__ void operator()(std::uint32_t rank) const {
    const std::uint32_t item = batch.item_at(rank);
    const std::uint32_t offset = batch.offsets[item];
    // `none`, and a position in an earlier item, both wrap round to more than the length.
    const auto in_item = [&, this](std::uint32_t position) {
      return lesser(position - offset, batch.offsets[item + 1] - offset);
    };
    const std::uint32_t position = tree.entries[rank];
    neighbors[position] =
        position == 0 ? earlier_neighbors{0, 0}
                      : earlier_neighbors{in_item(tree.nearest_less<-1>(rank)), in_item(tree.nearest_less<+1>(rank))};
  }
};

inline constexpr std::uint32_t samples_per_level = 8;

/// Replaces the neighbors of every `stride`-th position by the ends of its matches with them. A task starts
/// from a position that a coarser level has done and carries the ends along, so a level is linear work.
/// Coarse levels have few tasks and long matches, and give each task a warp.
template <bool WarpPerTask>
__global__ void extend_matches(item_batch batch, std::uint32_t stride, earlier_neighbors* neighbors) {
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const bool has_task = !WarpPerTask || gpu::place_in_warp() == 0;
  std::uint64_t position = (WarpPerTask ? thread / gpu::warp_size : thread) * stride * samples_per_level;
  earlier_neighbors ends = has_task && position < batch.symbols ? neighbors[position] : earlier_neighbors{0, 0};
  std::uint32_t item = 0;
  for (std::uint32_t sample = 1; sample < samples_per_level; ++sample) {
    position += stride;
    const bool active = has_task && position < batch.symbols;
    const auto at = static_cast<std::uint32_t>(position);
    if (active && batch.offsets[item + 1] <= at) item = batch.item_at(at);
    const auto extend = [&](auto& threads, std::uint32_t owner, std::uint32_t start, std::uint32_t source,
                            std::uint32_t end) {
      const std::uint32_t offset = batch.offsets[owner];
      return offset + match_end(threads, batch.items[owner].text, start - offset, source, greater(end, start) - offset);
    };
    const auto end_with = [&](std::uint32_t source, std::uint32_t earlier_end) {
      impatient_thread alone{suffix_tuning::probes_before_help};
      std::uint32_t end = active ? extend(alone, item, at, source, earlier_end) : 0;
      bool stuck = alone.gave_up();
      help_stuck_threads(stuck, [&](warp_member member) {
        warp_in_step warp;
        const std::uint32_t found =
            extend(warp, member.read(item), member.read(at), member.read(source), member.read(earlier_end));
        if (member.is_me()) end = found;
      });
      return end;
    };
    const earlier_neighbors sources = active ? neighbors[at] : earlier_neighbors{0, 0};
    ends.below = end_with(sources.below, ends.below);
    ends.above = end_with(sources.above, ends.above);
    if (active) neighbors[at] = ends;
  }
}

/// For each position of the batch, where its matches with its two earlier neighbors end. The leaves of `tree`
/// are written, and the rest of it is `none`.
template <std::same_as<item_batch> Batch>
gpu::device_buffer<earlier_neighbors> find_match_ends(const gpu::stream& queue, const Batch& batch,
                                                      const minimum_tree& tree) {
  for (std::uint32_t level = 1; level < tree.levels; ++level) {
    const std::uint32_t children = tree.level_starts[level] - tree.level_starts[level - 1];
    gpu::for_each(queue, children / minimum_tree::fan_out,
                  write_minima{tree.entries + tree.level_starts[level - 1], tree.entries + tree.level_starts[level]});
  }
  gpu::device_buffer<earlier_neighbors> neighbors{queue, batch.symbols};
  gpu::for_each(queue, batch.symbols, write_earlier_neighbors{batch, tree, neighbors.data()});

  std::uint64_t stride = 1;
  while (stride * samples_per_level < batch.symbols) stride *= samples_per_level;
  for (; stride != 0; stride /= samples_per_level) {
    constexpr std::uint64_t block = 128;
    const bool warp_per_task = stride >= 512;
    const std::uint64_t threads =
        divide_up<std::uint64_t>(batch.symbols, stride * samples_per_level) * (warp_per_task ? gpu::warp_size : 1);
    gpu::launch(queue, warp_per_task ? extend_matches<true> : extend_matches<false>,
                {static_cast<unsigned>(divide_up(threads, block)), block}, batch, static_cast<std::uint32_t>(stride),
                neighbors.data());
  }
  return neighbors;
}

}  // namespace hyperlz::detail
