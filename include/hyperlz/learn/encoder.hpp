#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <hyperlz/core/characters.hpp>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/learn/symbolizer.hpp>
#include <hyperlz/lz/any_distance.hpp>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hyperlz {

/// Views of items: as bytes, as the symbols of series, or as characters.
using sequence_list =
    std::variant<std::vector<std::string_view>, std::vector<std::u16string_view>, std::vector<std::u32string_view>>;

/// How the learners get distances, so that they need not be templates. `measurer_on` makes one.
struct measurer {
  /// The columns are the rows again if they are null.
  using filler = std::function<void(const sequence_list& rows, const sequence_list* columns, const any_distance&,
                                    matrix_view<float>)>;

  filler fill;
  executor_ref host;
  /// If given, it does the same on the calling thread. The host's lanes then take small views side by side.
  filler fill_alone{};
};

/// A dataset as sequences: one view of bytes, or one of series for each symbolizer.
class encoded_items {
 public:
  /// Bytes are not copied, so `items` must outlive this.
  encoded_items(const executor_ref& exec, const dataset& items, std::span<const symbolizer> symbolizers)
      : items_{&items},
        symbols_(items.has_series() ? symbolizers.size() : 0, std::vector<std::u16string>(items.size())),
        characters_(items.kind == sequence_kind::characters ? items.size() : 0) {
    if (items.size() != 0 && items.has_series() == symbolizers.empty())
      throw input_error{"series and bytes cannot be compared with each other"};
    for (const symbolizer& each : symbolizers) weights.push_back(each.weight);
    weights.resize(views(), 1);
    exec.run(symbols_.empty() ? 0 : items.size(), [&, this](std::size_t item, std::size_t /*lane*/) {
      for (std::size_t view = 0; view < symbols_.size(); ++view)
        symbols_[view][item] = symbolizers[view](items.signals[item]);
    });
    exec.run(characters_.size(), [&, this](std::size_t item, std::size_t /*lane*/) {
      characters_[item] = characters_of(items.sequences[item], items.names[item]);
    });
  }

  [[nodiscard]] std::size_t size() const { return items_->size(); }
  [[nodiscard]] std::size_t views() const { return std::max<std::size_t>(symbols_.size(), 1); }

  [[nodiscard]] sequence_list view(std::size_t number, std::span<const std::size_t> chosen) const {
    if (!characters_.empty()) return pick(characters_, chosen);
    return symbols_.empty() ? sequence_list{pick(items_->sequences, chosen)}
                            : sequence_list{pick(symbols_[number], chosen)};
  }

  std::vector<double> weights;  ///< By view

 private:
  template <class Symbol>
  static std::vector<std::basic_string_view<Symbol>> pick(const std::vector<std::basic_string<Symbol>>& all,
                                                          std::span<const std::size_t> chosen) {
    std::vector<std::basic_string_view<Symbol>> views(chosen.size());
    std::ranges::transform(chosen, views.begin(),
                           [&](std::size_t item) { return std::basic_string_view<Symbol>{all[item]}; });
    return views;
  }

  const dataset* items_;
  std::vector<std::vector<std::u16string>> symbols_;
  std::vector<std::u32string> characters_;
};

/// One symbolizer for each view, or none if the items are bytes. `seed` is added to each learned view's own.
inline std::vector<symbolizer> fit_symbolizers(const executor_ref& exec, const dataset& training,
                                               std::span<const symbolizer_options> views, std::uint64_t seed = 0) {
  std::vector<symbolizer> fitted(training.has_series() ? views.size() : 0);
  exec.run(fitted.size(), [&](std::size_t view, std::size_t /*lane*/) {
    symbolizer_options options = views[view];
    if (options.scheme == symbol_scheme::learned) options.seed += seed;
    fitted[view] = symbolizer::fit(training.signals, options);
  });
  return fitted;
}

namespace detail {

inline std::vector<std::size_t> indexes(std::size_t begin, std::size_t end) {
  std::vector<std::size_t> all(end - begin);
  std::iota(all.begin(), all.end(), begin);
  return all;
}

}  // namespace detail
}  // namespace hyperlz
