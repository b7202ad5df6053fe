#pragma once

#include <algorithm>
#include <hyperlz/cluster/detail/anneal/anneal_tuning.hpp>
#include <hyperlz/cluster/detail/anneal/framed_annealer.hpp>
#include <hyperlz/cluster/detail/backend.hpp>
#include <hyperlz/cluster/detail/checks.hpp>
#include <optional>

namespace hyperlz::detail {

/// A pass in the caller's units and in double precision.
inline double measure(objective_function& exact, const matrix<double>& centres, const point_outputs& outputs,
                      double* sums = nullptr) {
  return check_objective(exact.pass({.centres = centres.values().data(),
                                     .clusters = static_cast<std::uint32_t>(centres.rows()),
                                     .sums = sums,
                                     .outputs = outputs}),
                         exact);
}

/// Gives each point to its nearest centre, exactly. How depends on the centres' shape alone, so that a fit and any
/// later prediction round alike.
class labeller {
 public:
  labeller(backend& place, objective_function& exact, const point_source& points)
      : place_{&place}, exact_{&exact}, points_{points} {}

  /// One that has annealed has its points ready.
  std::optional<framed_annealer> shortlists;

  labelling label(const matrix<double>& centres, const point_outputs& outputs) {
    if (has_shortlists_for(centres)) {
      ++exact_->passes;
      labelling result = shortlists->label(centres, outputs);
      check_objective(result.objective, *exact_);
      return result;
    }
    matrix<double> sums{centres.rows(), centres.columns() + 1};
    labelling result{measure(*exact_, centres, outputs, sums.values().data()), {}};
    for (std::size_t centre = 0; centre < sums.rows(); ++centre)
      result.has_weight.push_back(sums.row(centre).back() > 0 ? 1 : 0);
    return result;
  }

  /// The same without the sums that tell which clusters have weight.
  double objective(const matrix<double>& centres, const point_outputs& outputs = {}) {
    return outputs.to_all == nullptr && has_shortlists_for(centres) ? label(centres, outputs).objective
                                                                    : measure(*exact_, centres, outputs);
  }

  /// The result's sums are only its masses, each 0 or above.
  assignment assign(const matrix<double>& centres) {
    assignment seen{exact_->size(), centres.rows()};
    const labelling found = label(centres, {.nearest = seen.nearest.data(), .to_nearest = seen.to_nearest.data()});
    std::ranges::transform(found.has_weight, seen.sums.values().begin(),
                           [](std::int64_t flag) { return flag != 0 ? 1.0 : 0.0; });
    seen.objective = found.objective;
    return seen;
  }

 private:
  bool has_shortlists_for(const matrix<double>& centres) {
    if (!anneal_tuning::shortlists_pay(centres.rows(), centres.columns())) return false;
    // A centre that moved to a far point may have left the range of the scale.
    if (shortlists && shortlists->reaches(centres)) return true;
    shortlists.emplace(place_->make_annealer(centres.rows()), points_, centres);
    if (shortlists->choose_scale(0)) {
      shortlists->passes->prepare(shortlists->units, 0);
    } else {
      shortlists.reset();
    }
    return shortlists.has_value();
  }

  backend* place_;
  objective_function* exact_;
  point_source points_;
};

}  // namespace hyperlz::detail
