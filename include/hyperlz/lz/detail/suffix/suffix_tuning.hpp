#pragma once

#include <cstddef>
#include <cstdint>

namespace hyperlz::detail {

struct suffix_tuning {
  /// Parses that one core takes in turn: enough to cover the latency of their cache misses.
  static constexpr std::size_t interleaved_parses = 64;

  /// In a chunk of one Y. Correcting a chunk costs a few dozen phrases, which a core does one at a time.
  static constexpr std::uint32_t least_host_phrases = 2048;
  static constexpr std::uint64_t least_device_phrases = 256;

  /// The threads of a block, and so the most chunks of one parse.
  static constexpr std::uint32_t most_chunks = 512;

  /// What a thread may spend on one phrase before its warp takes over.
  static constexpr std::int32_t probes_before_help = 96;

  /// Sorted at once on a device, which then takes 36 bytes for each.
  static constexpr std::size_t most_batch_symbols = std::size_t{1} << 27;
};

}  // namespace hyperlz::detail
