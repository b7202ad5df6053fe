#pragma once

#include <algorithm>
#include <cmath>
#include <hyperlz/lz/detail/near/near_search.hpp>
#include <hyperlz/lz/near_pairs.hpp>
#include <vector>

namespace hyperlz::detail {

inline void check_near(const communicator& peers, const item_list& rows, const item_list* columns,
                       const nearness& near) {
  if (!(near.within >= 0))
    throw input_error{"the distance within which pairs are near must be a number, and not negative"};
  peers.require_same("items and distance", [&](digest& sum) {
    rows.add_to(sum);
    if (columns != nullptr) columns->add_to(sum);
    sum.add_all(near.within, near.has_bound());
  });
}

HYPERLZ_IMPL void find_near_pairs(const matrix_backend& backend, const item_list& rows, const item_list* columns,
                                  const nearness& near, const pair_sink& sink, const run_options& options) {
  backend.peers().together([&] {
    check_near(backend.peers(), rows, columns, near);
    const distinct_items all{backend.host, rows, columns};
    const std::size_t most_held = options.memory != 0
                                      ? std::min(near_tuning::most_held_pairs, options.memory / 16 / sizeof(near_pair))
                                      : near_tuning::most_held_pairs;
    std::vector<near_pair> held;
    const auto flush = [&] {
      std::ranges::sort(held, std::less{});
      if (!held.empty()) sink(held);
      held.clear();
    };
    // Each copy of the first that is a row goes with each copy of the second that is a column.
    const auto expand = [&](std::uint32_t first, std::uint32_t second, double distance) {
      const std::span<const std::uint32_t> others = all.copies_of(second);
      for (const std::uint32_t row : all.copies_of(first)) {
        if (row >= all.rows) return;
        for (auto other = std::ranges::lower_bound(others, all.is_square ? row + std::size_t{1} : all.rows);
             other != others.end(); ++other) {
          held.push_back({row, static_cast<std::uint32_t>(all.is_square ? *other : *other - all.rows), distance});
          if (held.size() >= most_held) flush();
        }
      }
    };
    near_search search{backend, all, near, options, [&](const near_pair& pair, bool is_ordered) {
                         expand(pair.first, pair.second, pair.distance);
                         if (!is_ordered) expand(pair.second, pair.first, pair.distance);
                       }};
    search.measure_copies();
    search.run();
    flush();
  });
}

HYPERLZ_IMPL std::vector<std::uint32_t> find_representatives(const matrix_backend& backend, const item_list& items,
                                                             const nearness& near, const run_options& options) {
  std::vector<std::uint32_t> chosen(items.items.size());
  backend.peers().together([&] {
    check_near(backend.peers(), items, nullptr, near);
    const distinct_items all{backend.host, items, nullptr};
    // With the later item first, so that its earlier ones are settled by its turn.
    const std::vector<near_pair> pairs = collect_pairs(options, [&](const pair_sink& sink) {
      std::vector<near_pair> held;
      near_search{
          backend, all, near, options,
          [&](const near_pair& pair, bool /*is_ordered*/) {
            held.push_back({std::max(pair.first, pair.second), std::min(pair.first, pair.second), pair.distance});
            if (held.size() >= 1U << 18) sink(std::exchange(held, {}));
          }}
          .run();
      sink(held);
    });
    auto next = pairs.begin();
    for (std::size_t item = 0; item < all.size(); ++item) {
      std::pair nearest{HUGE_VAL, all.copies_of(item).front()};
      for (; next != pairs.end() && next->first == item; ++next) {
        const std::uint32_t earlier = all.copies_of(next->second).front();
        if (chosen[earlier] == earlier) nearest = std::min(nearest, {next->distance, earlier});
      }
      for (const std::uint32_t copy : all.copies_of(item)) chosen[copy] = nearest.second;
    }
  });
  return chosen;
}

}  // namespace hyperlz::detail
