#pragma once

#include <cstddef>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/number_rows.hpp>
#include <string>
#include <vector>

namespace hyperlz {
namespace detail {

inline void conform(dataset& items, const dataset& model, const std::string& name, note_list& notes) {
  if (items.size() == 0 || model.size() == 0) return;
  const auto kind_of = [](const dataset& set) -> std::string {
    if (set.has_series()) return "series";
    return set.kind == sequence_kind::bytes        ? "bytes"
           : set.kind == sequence_kind::characters ? "characters"
                                                   : "nucleotides";
  };
  if (kind_of(items) != kind_of(model)) {
    throw input_error{name + " holds " + kind_of(items) + ", but the other items are " + kind_of(model) +
                      "; name one format for all"};
  }
  if (!items.has_series()) return;
  if (items.channels.empty() || model.channels.empty() || items.channels == model.channels) {
    const std::size_t have = items.signals.front().columns();
    const std::size_t want = model.signals.front().columns();
    if (have == want) return;
    throw input_error{name + " has " + counted(have, "channel") + ", but the other items have " + std::to_string(want) +
                      "; name the columns to use"};
  }
  const std::vector<std::size_t> order = require_names(name, items.channels, model.channels);
  for (shared_series& signal : items.signals) signal = take_columns(signal.view(), order);
  for (const std::size_t channel : order) items.channels[channel].clear();
  std::erase(items.channels, "");
  if (!items.channels.empty())
    notes.add(name, "not using " + listed(items.channels) + " (not used for the other items)");
  items.channels = model.channels;
  items.table = model.table;
}

}  // namespace detail

namespace io {

/// Makes `items` fit beside `model`: of the same kind, and with the same channels in the same order.
inline void conform(dataset& items, const dataset& model, const std::string& name) {
  detail::note_list notes;
  detail::conform(items, model, name, notes);
  for (const std::string& line : notes.lines()) items.notes.push_back(line);
}

}  // namespace io
}  // namespace hyperlz
