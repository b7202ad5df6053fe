#pragma once

#include <concepts>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/lz/named_distance.hpp>
#include <memory>
#include <optional>
#include <utility>

namespace hyperlz {

/// The counts of one X with each of `size` Ys.
struct pair_row {
  double x;
  const double* y;
  const count_t* xy;
  const count_t* yx;  ///< Read only by a distance that needs it
  std::size_t size;
  double x_length;
  const double* y_lengths;
};

/// Any `distance` behind one type, or a built-in one by its name. It takes a row of pairs at a time, so the indirect
/// call costs next to nothing.
class any_distance {
 public:
  template <class Distance>
    requires(!std::same_as<Distance, any_distance> && std::invocable<const Distance&, const pair_complexity&> &&
             distance<Distance>)
  any_distance(Distance measure)
      : measure_{std::make_shared<Distance>(std::move(measure))},
        apply_{apply<Distance>},
        reads_yx_{needs_yx<Distance>},
        name_{name_of<Distance>()} {}

  template <std::same_as<distance_name> Name>
  any_distance(Name name) {
    visit_distance(name, [this](auto measure) { *this = any_distance{measure}; });
    if (!name_) throw input_error{"there is no distance of that name"};
  }

  [[nodiscard]] bool reads_yx() const { return reads_yx_; }

  /// A distance of your own has none.
  [[nodiscard]] std::optional<distance_name> name() const { return name_; }

  void operator()(const pair_row& pairs, double* out) const { apply_(measure_.get(), pairs, out); }

  double operator()(const pair_complexity& counts) const {
    const auto xy = static_cast<count_t>(counts.xy);
    const auto yx = static_cast<count_t>(counts.yx);
    double value = 0;
    (*this)({counts.x, &counts.y, &xy, &yx, 1, counts.x_length, &counts.y_length}, &value);
    return value;
  }

  friend bool operator==(const any_distance& measure, distance_name name) { return measure.name_ == name; }

 private:
  template <class Distance>
  static void apply(const void* erased, pair_row pairs, double* __restrict__ out) {
    const Distance& measure = *static_cast<const Distance*>(erased);
    for (std::size_t at = 0; at < pairs.size; ++at) {
      const double yx = needs_yx<Distance> ? pairs.yx[at] : 0;
      out[at] = static_cast<double>(measure(pair_complexity{pairs.x, pairs.y[at], static_cast<double>(pairs.xy[at]), yx,
                                                            pairs.x_length, pairs.y_lengths[at]}));
    }
  }

  std::shared_ptr<const void> measure_;
  void (*apply_)(const void*, pair_row, double*) = nullptr;
  bool reads_yx_ = true;
  std::optional<distance_name> name_;
};

}  // namespace hyperlz
