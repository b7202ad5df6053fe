#pragma once

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/series.hpp>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <optional>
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

inline symbolizer_options symbol_options_from(nb::handle given) {
  if (!nb::isinstance<nb::dict>(given)) refuse("a view", "a dict", given);
  symbolizer_options options;
  for (const auto [key, value] : nb::borrow<nb::dict>(given)) {
    const std::string name = nb::str(key).c_str();
    const auto set = [&]<class T>(T& field) {
      field = number_from<T>(nb::isinstance<nb::bool_>(value) ? nb::int_(value) : value, name);
    };
    if (name == "scheme")
      options.scheme = choice_from<symbol_scheme>(value, name, scheme_spellings);
    else if (name == "bins")
      set(options.bins);
    else if (name == "block")
      set(options.block);
    else if (name == "differences")
      set(options.differences);
    else if (name == "order")
      set(options.order);
    else if (name == "delay")
      set(options.delay);
    else if (name == "points")
      set(options.points);
    else if (name == "segments")
      set(options.segments);
    else
      throw input_error{"a view has no option '" + name + "'"};
  }
  return options;
}

}  // namespace hyperlz::python
