#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/lz/automaton.hpp>
#include <hyperlz/lz/detail/automaton/host_automaton_index.hpp>

namespace hyperlz {
namespace detail {

/// What one lane takes to count tiles, beside the table of one item.
HYPERLZ_IMPL std::size_t automaton_lane_bytes(const job_size& job) {
  const std::size_t batched_tables =
      std::min<std::size_t>(1024 * job.longest, automaton_tuning::batched_table_bytes + 160 * job.longest);
  if (job.items < automaton_tuning::least_joint_items) return batched_tables;
  const std::size_t counts = sizeof(count_t) * joint_automaton::most_xs * std::min<std::size_t>(job.items, 1U << 14);
  return batched_tables + counts +
         std::min(automaton_tuning::most_joint_bytes,
                  joint_automaton::bytes_for(joint_automaton::most_xs * job.longest, job.alphabet));
}

HYPERLZ_IMPL any_index automaton_on_host(const executor_ref& exec, const packed_corpus& items, std::size_t longest) {
  if (longest < narrow_layout{items.alphabet_size()}.length_limit())
    return any_index::from([&] { return host_automaton_index<narrow_layout>{exec, items, longest}; });
  return any_index::from([&] { return host_automaton_index<wide_layout>{exec, items, longest}; });
}

}  // namespace detail

HYPERLZ_IMPL index_memory automaton::memory(const job_size& job) {
  const std::size_t entry = job.longest < detail::narrow_layout{job.alphabet}.length_limit() ? 2 : 4;
  // Each group of steps is as long as its longest item.
  const std::size_t groups = std::min(detail::divide_up<std::size_t>(job.items, detail::group_size), 2 * job.runs);
  const std::size_t steps = 2 * entry * (job.symbols + job.items + groups * detail::group_size * (job.longest + 1));
  const auto tables = [&](std::size_t places) { return 2 * entry * places * (job.alphabet + 3); };
  if (job.on_device) return {.device = steps + tables(job.symbols + job.items) + 256 * job.items};
  return {.host =
              steps + std::min(job.lanes, job.items) * (tables(job.longest + 1) + detail::automaton_lane_bytes(job))};
}

}  // namespace hyperlz
