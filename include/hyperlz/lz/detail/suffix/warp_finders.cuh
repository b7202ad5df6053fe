#pragma once

#include <concepts>
#include <cstdint>
#include <hyperlz/exec/stream.cuh>
#include <hyperlz/lz/detail/suffix/suffix_tuning.hpp>
#include <hyperlz/lz/detail/text/matching.hpp>

// Nearly all matches are short, so a thread tries each alone. The rare long one is redone by its whole warp.
namespace hyperlz::detail {

/// A `finder` for 32 threads that call it together, with the same arguments.
struct warp_in_step {
  template <class Predicate>
  __device__ static std::uint32_t find(std::uint32_t begin, std::uint32_t end, std::uint32_t step, Predicate is_hit) {
    constexpr std::uint32_t none = ~0U;
    // A long search is bound by latency, so after a first round each thread keeps several reads in flight.
    const auto probe = [&](std::uint32_t round) {
      const std::uint32_t at = begin + (round * gpu::warp_size + gpu::place_in_warp()) * step;
      return is_hit(lesser(at, end - 1)) && at < end ? at : none;
    };
    for (bool first = true; begin < end; first = false) {
      const std::uint32_t hit = first ? probe(0) : lesser(lesser(probe(0), probe(1)), lesser(probe(2), probe(3)));
      if (__any_sync(gpu::whole_warp, hit != none))
        return gpu::fold_warp(hit, [](std::uint32_t a, std::uint32_t b) { return lesser(a, b); });
      begin += (first ? 1 : 4) * gpu::warp_size * step;
    }
    return begin;
  }
};

/// One thread of a warp, as seen by all 32.
struct warp_member {
  unsigned place;

  [[nodiscard]] __device__ bool is_me() const { return place == gpu::place_in_warp(); }
  [[nodiscard]] __device__ std::uint32_t read(std::uint32_t mine) const {
    return __shfl_sync(gpu::whole_warp, mine, static_cast<int>(place));
  }
};

/// Has the whole warp call `help(member)` for each thread that is `stuck`, in order. `help` may clear the
/// flags of later ones.
template <class Help>
__device__ void help_stuck_threads(bool& stuck, Help help) {
  for (unsigned waiting = __ballot_sync(gpu::whole_warp, stuck); waiting != 0;
       waiting = __ballot_sync(gpu::whole_warp, stuck)) {
    const warp_member member{static_cast<unsigned>(__ffs(static_cast<int>(waiting)) - 1)};
    help(member);
    stuck = stuck && !member.is_me();
  }
}

}  // namespace hyperlz::detail
