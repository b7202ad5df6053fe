#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/learn/symbolizer_options.hpp>
#include <utility>
#include <vector>

// The sets of symbolizers that the learners take unless told otherwise.
namespace hyperlz {

inline constexpr symbolizer_options usual_learned_view{.scheme = symbol_scheme::learned, .bins = 16, .order = 8};

/// Learned alphabets, from windows of neighboring values to windows that span a whole series. Their other traits go in
/// cycles of different lengths, so that no two are alike.
inline std::vector<symbolizer_options> learned_views(std::size_t count = 48) {
  constexpr std::array<std::size_t, 5> segments{1, 1, 3, 1, 4};
  constexpr std::array<std::size_t, 7> channels{1, 8, 2, 4, 1, 3, 6};
  std::vector<symbolizer_options> views;
  for (std::size_t view = 0; view < count; ++view) {
    const bool hides_level = view % 4 != 0;
    const bool hides_size = view % 3 != 0;
    views.push_back({.scheme = symbol_scheme::learned,
                     .bins = usual_learned_view.bins,
                     .differences = static_cast<std::uint8_t>(view % 2),
                     .order = usual_learned_view.order,
                     .segments = segments[view % segments.size()],
                     .lengths = segments[view % segments.size()] != 1 || view % 7 % 3 != 0 ? length_rule::stretched
                                                                                           : length_rule::cropped,
                     .number = view,
                     .span = static_cast<double>(view) / static_cast<double>(std::max<std::size_t>(count - 1, 1)),
                     .norm = hides_level ? (hides_size ? window_norm::both : window_norm::level)
                                         : (hides_size ? window_norm::size : window_norm::none),
                     .channels = channels[view % channels.size()]});
  }
  return views;
}

/// Nineteen views in which a symbol stands for one value: fine ones for texture, and coarse ones, in which each quarter
/// of a series has its own symbols, for shape.
inline std::vector<symbolizer_options> value_views() {
  std::vector<symbolizer_options> views{{.bins = 4, .differences = 1}};
  for (const std::size_t block : {2U, 4U}) {
    for (const std::size_t bins : {4U, 10U})
      views.insert(views.end(), {{.bins = bins, .block = block}, {.bins = bins, .block = block, .differences = 1}});
    views.push_back({.bins = 6, .block = block, .differences = 2});
  }
  for (const auto& [block, points] : {std::pair{8U, 0U}, {1, 12}, {1, 32}}) {
    views.push_back({.bins = 10, .block = block, .points = points, .segments = 4});
    views.push_back({.bins = 6, .block = block, .differences = 1, .points = points, .segments = 4});
  }
  views.push_back({.scheme = symbol_scheme::sax, .bins = 8, .block = 4, .segments = 4});
  views.push_back({.scheme = symbol_scheme::sax, .bins = 8, .points = 32, .segments = 4});
  return views;
}

namespace detail {

/// Some classes differ more in their values than in their shapes.
inline std::vector<symbolizer_options> with_value_views(std::vector<symbolizer_options> views,
                                                        const std::vector<symbolizer_options>& more) {
  for (symbolizer_options view : more) {
    view.lengths = length_rule::bounded;
    view.number = views.size();
    views.push_back(view);
  }
  return views;
}

}  // namespace detail

/// For a learner that weighs its views, and keeps the best.
inline std::vector<symbolizer_options> classifier_views() {
  return detail::with_value_views(learned_views(), value_views());
}

/// For a learner that has no classes to weigh its views by: twelve learned ones, and nine of values. Those are the
/// levels in 10 bins, and blocks of 2 and 3 instants as levels and as changes in 4 and 10 bins.
inline std::vector<symbolizer_options> default_views() {
  std::vector<symbolizer_options> views{{.bins = 10}};
  for (const std::size_t block : {2U, 3U}) {
    for (const std::uint8_t differences : {std::uint8_t{0}, std::uint8_t{1}}) {
      for (const std::size_t bins : {4U, 10U})
        views.push_back({.bins = bins, .block = block, .differences = differences});
    }
  }
  return detail::with_value_views(learned_views(12), views);
}

}  // namespace hyperlz
