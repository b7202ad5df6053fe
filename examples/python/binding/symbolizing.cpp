#include <hyperlz/learn/symbolizer.hpp>

#include "call.hpp"
#include "module.hpp"
#include "series.hpp"

namespace hyperlz::python {
namespace {

/// Views of the series. Those whose layout has none are copied.
struct series_views {
  std::vector<series> copies;
  std::vector<series_view> all;

  series_views(const executor_ref& exec, const series_list& given) : copies(given.all.size()) {
    exec.run(copies.size(), [&, this](std::size_t item, std::size_t /*lane*/) {
      if (!given.all[item].in_place()) copies[item] = given.all[item].copy();
    });
    for (std::size_t item = 0; item < copies.size(); ++item)
      all.push_back(given.all[item].in_place().value_or(copies[item]));
  }
};

/// Returns the symbols end to end, and where each part starts. A part is an item if `interleaves`, or else a channel.
template <symbol Symbol>
nb::tuple symbolize_as(const call_options& options, const series_list& items,
                       const std::optional<series_list>& reference, const symbolizer_options& scheme,
                       bool interleaves) {
  auto [symbols, offsets] = call(
      options, 3e-8 * static_cast<double>(items.values + (reference ? reference->values : 0)),
      [items, reference, scheme, interleaves](job& on) {
        const series_views views{on.host(), items};
        const symbolizer fitted = reference ? symbolizer::fit(series_views{on.host(), *reference}.all, scheme)
                                            : symbolizer::fit(views.all, scheme);
        const std::size_t each = interleaves ? 1 : fitted.edges.size();
        std::vector<std::u16string> parts(each * views.all.size());
        on.host().run(parts.size(), [&](std::size_t part, std::size_t /*lane*/) {
          parts[part] = interleaves ? fitted(views.all[part]) : fitted.channel(views.all[part / each], part % each);
        });
        std::vector<std::size_t> starts{0};
        for (const std::u16string& part : parts) starts.push_back(starts.back() + part.size());
        auto joined = matrix<Symbol>::for_overwrite(1, starts.back());
        on.host().run(parts.size(), [&](std::size_t part, std::size_t /*lane*/) {
          std::ranges::transform(parts[part], joined.values().data() + starts[part],
                                 [](char16_t code) { return static_cast<Symbol>(code); });
        });
        return std::pair{std::move(joined), std::move(starts)};
      });
  return nb::make_tuple(to_numpy(std::move(symbols)), to_numpy(std::move(offsets)));
}

nb::tuple symbolize(const call_options& options, nb::handle arrays, nb::handle reference, const nb::dict& settings,
                    bool interleaves) {
  const series_list items{arrays};
  const symbolizer_options scheme = symbol_options_from(settings);
  scheme.check(1);
  const std::size_t alphabets =
      interleaves && scheme.scheme != symbol_scheme::learned && !items.all.empty() ? items.all.front().channels : 1;
  return (alphabets * scheme.levels() <= 256
              ? symbolize_as<std::uint8_t>
              : symbolize_as<std::uint16_t>)(options, items,
                                             reference.is_none() ? std::nullopt : std::optional{series_list{reference}},
                                             scheme, interleaves);
}

}  // namespace

void bind_symbolizing(nb::module_& module) {
  module.def("symbolize", symbolize, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace hyperlz::python
