#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/warp_finders.cuh>
#include <hyperlz/lz/searcher.hpp>
#include <span>
#include <vector>

// A few long items are too few parses to fill a GPU, so threads of one block each take a chunk of one.
// A phrase's start decides the next, so two parses that meet stay together. Each thread parses from the
// start of its chunk, then corrects itself from where the previous chunk really ends until it meets its first
// try. That repeats until no chunk's end moves, and so is exact even where parses never meet.
namespace hyperlz::detail {

inline constexpr std::uint32_t most_chunks = 512;

/// Part `number` of the `count` parts of an item. A thread with nothing to do has a count of 0.
struct chunk {
  std::uint32_t item = 0;
  std::uint16_t number = 0;
  std::uint16_t count = 0;
};

/// What is known of the phrases that start in one chunk, given that the first starts at `entry`.
struct chunk_parse {
  static constexpr std::uint32_t nowhere = ~0U;

  std::uint32_t entry = nowhere;
  std::uint32_t exit = 0;
  std::uint32_t last_start = 0;
  count_t phrases = 0;
};

/// `nowhere` asks for the first start. Kept out of line, since its registers would limit the common path.
template <class Job>
__device__ __noinline__ std::uint32_t next_start_by_warp(const Job& job, std::uint32_t row, std::uint32_t item,
                                                         std::uint32_t start) {
  warp_in_step warp;
  const auto parser = job.parser(row, item);
  return start == chunk_parse::nowhere ? parser.first_start(warp) : parser.next_start(warp, start);
}

template <class Job>
__device__ __noinline__ std::uint32_t find_first_start(const Job& job, std::uint32_t row, chunk mine) {
  impatient_thread alone{probes_before_help};
  std::uint32_t start = mine.count != 0 && mine.number == 0 ? job.parser(row, mine.item).first_start(alone) : 0;
  bool stuck = alone.gave_up();
  help_stuck_threads(stuck, [&](warp_member member) {
    const std::uint32_t found = next_start_by_warp(job, row, member.read(mine.item), chunk_parse::nowhere);
    if (member.is_me()) start = found;
  });
  return start;
}

/// Moves a chunk's parse to a new entry, by advancing whichever of the old and new parses is behind.
template <class Job>
__device__ void reenter(const Job& job, std::uint32_t row, std::uint32_t item, std::uint32_t end, std::uint32_t entry,
                        chunk_parse& parse) {
  const auto parser = job.parser(row, item);
  const bool moved = entry != parse.entry;
  std::uint32_t stale = parse.entry;
  std::uint32_t fresh = entry;
  std::uint32_t last_start = 0;
  const auto pass_over = [&](std::uint32_t position) {
    parse.entry = fresh = position;
    parse.phrases = 0;
    stale = chunk_parse::nowhere;
  };
  parse.entry = entry;
  if (moved && entry >= end) pass_over(entry);

  const auto is_unsettled = [&] { return stale != fresh && lesser(stale, fresh) < end; };
  for (bool active = is_unsettled(); __any_sync(gpu::whole_warp, active); active = is_unsettled()) {
    const std::uint32_t start = lesser(stale, fresh);
    impatient_thread alone{probes_before_help};
    std::uint32_t next = active ? parser.next_start(alone, start) : 0;
    bool stuck = alone.gave_up();
    help_stuck_threads(stuck, [&](warp_member member) {
      const std::uint32_t their_item = member.read(item);
      const bool their_parse_is_fresh = member.read(start == fresh ? 1 : 0) != 0;
      const std::uint32_t found = next_start_by_warp(job, row, their_item, member.read(start));
      if (member.is_me()) {
        next = found;
      } else if (stuck && their_parse_is_fresh && their_item == item && found >= end) {
        // This chunk seems to lie inside that phrase, so measuring the same long match again would be waste.
        pass_over(found);
        active = stuck = false;
      }
    });
    if (!active) continue;
    if (start == fresh) {
      last_start = start;
      fresh = next;
      ++parse.phrases;
    } else {
      stale = next;
      --parse.phrases;
    }
  }
  if (moved && fresh >= end) {
    parse.exit = fresh;
    parse.last_start = last_start;
  }
}

/// `job.parser(row, item)` gives `size`, `first_start` and `next_start`. The results go to
/// `job.on_open_phrase(item, start)`, if the last phrase is unfinished, and then `job.on_count(row, item, phrases)`.
template <class Job>
__global__ void __launch_bounds__(most_chunks, 1)
    parse_chunks(__grid_constant__ const Job job, const chunk* chunks, std::uint32_t blocks_per_row) {
  __shared__ std::uint32_t exits[most_chunks];  // NOLINT(*-avoid-c-arrays)
  __shared__ count_t totals[most_chunks];       // NOLINT(*-avoid-c-arrays)
  const std::uint32_t row = blockIdx.x / blocks_per_row;
  const chunk mine = chunks[blockIdx.x % blocks_per_row * blockDim.x + threadIdx.x];
  const std::uint64_t size = mine.count != 0 ? job.parser(row, mine.item).size() : 0;
  const auto bound = [&](std::uint32_t number) {
    return static_cast<std::uint32_t>(size * number / greater<std::uint32_t>(mine.count, 1));
  };
  const std::uint32_t end = bound(mine.number + 1U);
  totals[threadIdx.x] = 0;

  chunk_parse parse;
  std::uint32_t entry = greater(find_first_start(job, row, mine), bound(mine.number));
  do {
    reenter(job, row, mine.item, end, entry, parse);
    exits[threadIdx.x] = parse.exit;
    __syncthreads();
    if (mine.number != 0) entry = exits[threadIdx.x - 1];
  } while (__syncthreads_or(entry != parse.entry) != 0);

  if (parse.phrases != 0) {
    atomicAdd(&totals[threadIdx.x - mine.number], parse.phrases);
    if (parse.exit > size) job.on_open_phrase(mine.item, parse.last_start);
  }
  __syncthreads();
  if (mine.count != 0 && mine.number == 0) job.on_count(row, mine.item, totals[threadIdx.x]);
}

/// Queues the parses of `items` for each of `rows` rows. `phrases` estimates each item's number of phrases.
template <class Job>
void parse_in_chunks(const gpu::stream& queue, const Job& job, std::size_t rows, item_range items,
                     std::span<const count_t> phrases) {
  // Correcting a chunk costs a few dozen phrases, so chunks are no shorter than filling the device needs.
  constexpr std::uint64_t least_phrases = 256;
  constexpr std::uint64_t waves = 4;
  std::uint64_t total = 0;
  for (std::size_t item = items.begin; item < items.end; ++item) total += phrases[item];
  const std::uint64_t per_chunk = std::max(least_phrases, total * rows / (waves * queue.multiprocessors * most_chunks));
  const auto chunks_of = [&](std::size_t item) {
    return static_cast<std::uint16_t>(
        std::clamp<std::uint64_t>((phrases[item] + per_chunk / 2) / per_chunk, 1, most_chunks));
  };

  std::size_t count = 0;
  std::size_t widest = 0;
  for (std::size_t item = items.begin; item < items.end; ++item) {
    count += chunks_of(item);
    widest = std::max<std::size_t>(widest, chunks_of(item));
  }
  const std::size_t even_share = divide_up(count, divide_up<std::size_t>(count, most_chunks));
  const std::size_t block = divide_up<std::size_t>(std::max(widest, even_share), gpu::warp_size) * gpu::warp_size;

  std::vector<chunk> chunks;
  const auto fill_block = [&] {
    chunks.resize(divide_up(chunks.size(), block) * block, {.item = static_cast<std::uint32_t>(items.begin)});
  };
  for (std::size_t item = items.begin; item < items.end; ++item) {
    const std::uint16_t parts = chunks_of(item);
    if (chunks.size() % block + parts > block) fill_block();
    for (std::uint16_t number = 0; number < parts; ++number)
      chunks.push_back({static_cast<std::uint32_t>(item), number, parts});
  }
  fill_block();

  const gpu::device_buffer<chunk> on_device{queue, chunks};
  const auto blocks_per_row = static_cast<std::uint32_t>(chunks.size() / block);
  gpu::launch(queue, parse_chunks<Job>, {static_cast<unsigned>(rows * blocks_per_row), static_cast<unsigned>(block)},
              job, on_device.data(), blocks_per_row);
}

}  // namespace hyperlz::detail
