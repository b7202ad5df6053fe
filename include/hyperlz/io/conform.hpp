#pragma once

#include <cstddef>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/column_roles.hpp>
#include <string>
#include <vector>

namespace hyperlz::io {

/// Makes `items` fit beside `model`: of the same kind, and with the same channels in the same order.
inline void conform(dataset& items, const dataset& model, const std::string& name) {
  if (items.size() == 0 || model.size() == 0) return;
  if (items.has_series() != model.has_series()) {
    throw input_error{name +
                      (items.has_series() ? " holds series, but the other items are bytes"
                                          : " is bytes, but the other items are series") +
                      "; name one format for all"};
  }
  if (!items.has_series()) return;
  if (items.channels.empty() || model.channels.empty() || items.channels == model.channels) {
    const std::size_t have = items.signals.front().columns();
    const std::size_t want = model.signals.front().columns();
    if (have == want) return;
    throw input_error{name + " has " + std::to_string(have) + " channels, but the other items have " +
                      std::to_string(want) + "; name the columns to use"};
  }
  std::vector<std::size_t> order;
  for (const std::string& channel : model.channels)
    order.push_back(detail::require_column(name, items.channels, channel));
  for (series& signal : items.signals) {
    series sorted = series::for_overwrite(signal.rows(), order.size());
    for (std::size_t at = 0; at < sorted.values().size(); ++at)
      sorted.values()[at] = signal(at / order.size(), order[at % order.size()]);
    signal = std::move(sorted);
  }
  if (items.channels.size() > order.size())
    items.notes.push_back(name + ": not using the channels that the other items lack");
  items.channels = model.channels;
}

}  // namespace hyperlz::io
