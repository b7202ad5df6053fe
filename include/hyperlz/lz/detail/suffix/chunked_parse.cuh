#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hyperlz/exec/device_buffer.cuh>
#include <hyperlz/lz/detail/suffix/parse_race.hpp>
#include <hyperlz/lz/detail/suffix/warp_finders.cuh>
#include <hyperlz/lz/searcher.hpp>
#include <span>
#include <vector>

// A few long items are too few parses to fill a GPU, so threads of one block each take a chunk of one.
// Each thread parses from the
// start of its chunk, then corrects itself from where the previous chunk really ends until it meets its first
// try. That repeats until no chunk's end moves, and so is exact even where parses never meet.
namespace hyperlz::detail {

/// Part `number` of the `count` parts of an item. A thread with nothing to do has a count of 0.
struct chunk {
  std::uint32_t item = 0;
  std::uint16_t number = 0;
  std::uint16_t count = 0;
  std::uint32_t spacing = 1;  ///< In threads, between an item's parts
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

/// The same on one thread, which gives `nowhere` if that takes too long.
template <class Job>
__device__ __noinline__ std::uint32_t next_start_alone(const Job& job, std::uint32_t row, std::uint32_t item,
                                                       std::uint32_t start) {
  impatient_thread alone{suffix_tuning::probes_before_help};
  const auto parser = job.parser(row, item);
  const std::uint32_t next =
      start == chunk_parse::nowhere ? parser.first_start(alone) : parser.next_start(alone, start);
  return alone.gave_up() ? chunk_parse::nowhere : next;
}

template <class Job>
__device__ std::uint32_t find_first_start(const Job& job, std::uint32_t row, chunk mine) {
  std::uint32_t start =
      mine.count != 0 && mine.number == 0 ? next_start_alone(job, row, mine.item, chunk_parse::nowhere) : 0;
  bool stuck = start == chunk_parse::nowhere;
  help_stuck_threads(stuck, [&](warp_member member) {
    const std::uint32_t found = next_start_by_warp(job, row, member.read(mine.item), chunk_parse::nowhere);
    if (member.is_me()) start = found;
  });
  return start;
}

/// Takes the usual phrases until a thread of the warp meets another kind, and returns whether this one did.
/// It makes no call, so that all it needs stays in few registers.
template <class Parser>
__device__ bool run_quickly(const Parser& parser, parse_race& race) {
  bool stuck = false;
  for (unsigned running = __ballot_sync(gpu::whole_warp, race.is_on()); running != 0;) {
    const auto phrase = race.is_on() ? parser.read(race.start()) : decltype(parser.read(0)){};
    const bool searches = race.is_on() && parser.needs_search(phrase);
    // A search holds up the whole warp, so threads wait until enough of them need one.
    const bool may_search = 2 * __popc(__ballot_sync(gpu::whole_warp, searches)) >= __popc(running);
    if (race.is_on() && (may_search || !searches)) {
      const std::uint32_t next = parser.quick_end(phrase, searches);
      stuck = next == chunk_parse::nowhere;
      if (!stuck) race.advance(next);
    }
    running = __any_sync(gpu::whole_warp, stuck) ? 0 : __ballot_sync(gpu::whole_warp, race.is_on());
  }
  return stuck;
}

/// Moves a chunk's parse to a new entry.
template <class Job>
__device__ void reenter(const Job& job, std::uint32_t row, std::uint32_t item, std::uint32_t end, std::uint32_t entry,
                        chunk_parse& parse) {
  const bool moved = entry != parse.entry;
  parse_race race{parse.entry, entry, end, parse.phrases};
  const auto pass_over = [&](std::uint32_t position) {
    parse.entry = position;
    race = {chunk_parse::nowhere, position, end, 0};
  };
  parse.entry = entry;
  if (moved && entry >= end) pass_over(entry);

  while (__any_sync(gpu::whole_warp, race.is_on())) {
    bool stuck = run_quickly(job.parser(row, item), race);
    if (stuck) {
      const std::uint32_t next = next_start_alone(job, row, item, race.start());
      stuck = next == chunk_parse::nowhere;
      if (!stuck) race.advance(next);
    }
    help_stuck_threads(stuck, [&](warp_member member) {
      const std::uint32_t their_item = member.read(item);
      const bool their_parse_is_fresh = member.read(race.fresh < race.stale ? 1 : 0) != 0;
      const std::uint32_t found = next_start_by_warp(job, row, their_item, member.read(race.start()));
      if (member.is_me()) {
        race.advance(found);
      } else if (stuck && their_parse_is_fresh && their_item == item && found >= end) {
        // This chunk seems to lie inside that phrase, so measuring the same long match again would be waste.
        pass_over(found);
        stuck = false;
      }
    });
  }
  parse.phrases = race.phrases;
  if (moved && race.fresh >= end) {
    parse.exit = race.fresh;
    parse.last_start = race.last_start;
  }
}

/// `job.parser(row, item)` gives `size`, `first_start` and `next_start`, and the usual case of the last in the
/// stages `read`, `needs_search` and `quick_end`, which may give `nowhere`. The results go to
/// `job.on_open_phrase(item, start)`, if the last phrase is unfinished, and then `job.on_count(row, item, phrases)`.
template <class Job>
__global__ void __launch_bounds__(suffix_tuning::most_chunks, 2)
    parse_chunks(__grid_constant__ const Job job, const chunk* chunks, std::uint32_t blocks_per_row) {
  __shared__ std::uint32_t exits[suffix_tuning::most_chunks];  // NOLINT(*-avoid-c-arrays)
  __shared__ count_t totals[suffix_tuning::most_chunks];       // NOLINT(*-avoid-c-arrays)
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
    if (mine.number != 0) entry = exits[threadIdx.x - mine.spacing];
  } while (__syncthreads_or(entry != parse.entry) != 0);

  if (parse.phrases != 0) {
    atomicAdd(&totals[threadIdx.x - mine.number * mine.spacing], parse.phrases);
    if (parse.exit > size) job.on_open_phrase(mine.item, parse.last_start);
  }
  __syncthreads();
  if (mine.count != 0 && mine.number == 0) job.on_count(row, mine.item, totals[threadIdx.x]);
}

/// Queues the parses of `items` for each of `rows` rows. `phrases` estimates each item's number of phrases.
template <class Job>
void parse_in_chunks(const gpu::stream& queue, const Job& job, std::size_t rows, item_range items,
                     std::span<const count_t> phrases) {
  // Chunks are no shorter than filling the device needs.
  const std::uint64_t threads = 4 * queue.multiprocessors * suffix_tuning::most_chunks;
  std::uint64_t total = 0;
  for (std::size_t item = items.begin; item < items.end; ++item) total += phrases[item];
  const std::uint64_t per_chunk = std::max(suffix_tuning::least_device_phrases, total * rows / threads);
  // Where threads are to spare, an item of few phrases spreads over warps, since long phrases each take a warp.
  const std::uint64_t spare_warps =
      std::min<std::uint64_t>(threads / 16 / (rows * items.size()), suffix_tuning::most_chunks) / gpu::warp_size;
  const auto chunks_of = [&](std::size_t item) {
    const std::uint64_t parts =
        std::clamp<std::uint64_t>((phrases[item] + per_chunk / 2) / per_chunk, 1, suffix_tuning::most_chunks);
    const std::uint64_t warps = std::min<std::uint64_t>(spare_warps, phrases[item] / 8);
    const std::uint64_t spread = std::max(parts, warps);
    return chunk{static_cast<std::uint32_t>(item), 0, static_cast<std::uint16_t>(spread),
                 static_cast<std::uint32_t>(std::max<std::uint64_t>(1, warps * gpu::warp_size / spread))};
  };
  const auto width_of = [](const chunk& first) { return std::size_t{first.count} * first.spacing; };
  std::size_t count = 0;
  std::size_t widest = 0;
  for (std::size_t item = items.begin; item < items.end; ++item) {
    count += width_of(chunks_of(item));
    widest = std::max(widest, width_of(chunks_of(item)));
  }
  const std::size_t even_share = divide_up(count, divide_up<std::size_t>(count, suffix_tuning::most_chunks));
  const std::size_t block = divide_up<std::size_t>(std::max(widest, even_share), gpu::warp_size) * gpu::warp_size;

  std::vector<chunk> chunks;
  const chunk idle{.item = static_cast<std::uint32_t>(items.begin)};
  const auto fill_block = [&] { chunks.resize(divide_up(chunks.size(), block) * block, idle); };
  for (std::size_t item = items.begin; item < items.end; ++item) {
    chunk part = chunks_of(item);
    if (chunks.size() % block + width_of(part) > block) fill_block();
    for (; part.number < part.count; ++part.number) {
      chunks.push_back(part);
      chunks.insert(chunks.end(), part.spacing - 1, idle);
    }
  }
  fill_block();

  const gpu::device_buffer<chunk> on_device{queue, chunks};
  const auto blocks_per_row = static_cast<std::uint32_t>(chunks.size() / block);
  gpu::launch(queue, parse_chunks<Job>, {static_cast<unsigned>(rows * blocks_per_row), static_cast<unsigned>(block)},
              job, on_device.data(), blocks_per_row);
}

}  // namespace hyperlz::detail
