#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/series.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <hyperlz/learn/views.hpp>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "convert.hpp"

namespace hyperlz::python {

/// A series in a NumPy array of any layout.
struct strided_series {
  const double* first;
  std::size_t channels;
  std::size_t length;
  std::int64_t channel_step;
  std::int64_t time_step;

  [[nodiscard]] std::optional<series_view> in_place() const {
    if (time_step <= 0 || (channels > 1 && channel_step != 1)) return std::nullopt;
    return series_view{matrix_view{first, length, channels, static_cast<std::size_t>(time_step)}};
  }

  [[nodiscard]] series copy() const {
    auto samples = series::for_overwrite(length, channels);
    for (std::size_t instant = 0; instant < length; ++instant) {
      const double* values = first + static_cast<std::int64_t>(instant) * time_step;
      for (std::size_t channel = 0; channel < channels; ++channel)
        samples(instant, channel) = values[static_cast<std::int64_t>(channel) * channel_step];
    }
    return samples;
  }
};

/// The series in a list of arrays, each of which is cases by channels by instants.
struct series_list {
  using block = nb::ndarray<const double, nb::ndim<3>, nb::device::cpu>;

  std::vector<block> blocks;
  std::vector<strided_series> all;
  std::size_t values = 0;

  explicit series_list(nb::handle arrays) {
    for (const nb::handle array : arrays) {
      const block& cases = blocks.emplace_back(nb::cast<block>(array));
      for (std::size_t item = 0; item < cases.shape(0); ++item)
        all.push_back({&cases(item, 0, 0), cases.shape(1), cases.shape(2), cases.stride(1), cases.stride(2)});
      values += cases.size();
    }
  }
};

/// Calls `visit(name, field)` with each number of a view, and `visit(name, field, spellings)` with each choice.
void each_view_option(auto& options, const auto& visit) {
  visit("scheme", options.scheme, scheme_spellings);
  visit("bins", options.bins);
  visit("block", options.block);
  visit("differences", options.differences);
  visit("order", options.order);
  visit("delay", options.delay);
  visit("points", options.points);
  visit("segments", options.segments);
  visit("lengths", options.lengths, length_spellings);
  visit("number", options.number);
  visit("span", options.span);
  visit("norm", options.norm, norm_spellings);
  visit("channels", options.channels);
  visit("seed", options.seed);
}

inline symbolizer_options symbol_options_from(nb::handle given) {
  if (!nb::isinstance<nb::dict>(given)) refuse("a view", "a dict", given);
  nb::dict left;
  left.update(given);
  symbolizer_options options;
  if (left.contains("scheme") &&
      choice_from<symbol_scheme>(left["scheme"], "scheme", scheme_spellings) == symbol_scheme::learned)
    options = usual_learned_view;
  each_view_option(options, [&]<class T>(const char* name, T& field, const auto&... spellings) {
    if (!left.contains(name)) return;
    const nb::object value = left.attr("pop")(name);
    if constexpr (std::is_enum_v<T>) {
      field = choice_from<T>(value, name, spellings...);
    } else {
      field = number_from<T>(nb::isinstance<nb::bool_>(value) ? nb::int_(value) : value, name);
    }
  });
  if (!left.empty()) throw input_error{std::string{"a view has no option '"} + nb::str(left.keys()[0]).c_str() + "'"};
  return options;
}

inline nb::dict to_dict(const symbolizer_options& options) {
  nb::dict view;
  each_view_option(options, [&]<class T>(const char* name, const T& field, const auto&... spellings) {
    if constexpr (std::is_enum_v<T>) {
      view[name] = (spellings[std::to_underlying(field)], ...);
    } else {
      view[name] = field;
    }
  });
  return view;
}

}  // namespace hyperlz::python
