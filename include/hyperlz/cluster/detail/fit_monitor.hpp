#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/core/team.hpp>

namespace hyperlz::detail {

/// Tells the caller how a fit is going, and records why it stopped.
class fit_monitor {
 public:
  fit_monitor(const hscm_options& options, const fit_inputs& inputs, const team& peers)
      : options_{&options},
        inputs_{&inputs},
        peers_{peers},
        has_listener_{peers.any(static_cast<bool>(inputs.on_progress))} {}

  /// `objective` is in the caller's units. Returns false if the fit must end.
  bool report(double objective, double fraction) {
    if (interrupted()) return false;
    latest_ = {std::min(latest_.objective, objective), std::clamp(fraction, latest_.fraction, 1.0)};
    if (has_listener_ && peers_.any(inputs_->on_progress && !inputs_->on_progress(latest_))) {
      stop = hscm_stop::cancelled;
    } else if (options_->time_limit && peers_.any(std::chrono::steady_clock::now() - start_ >= *options_->time_limit)) {
      stop = hscm_stop::time_limit;
    }
    return !interrupted();
  }

  [[nodiscard]] bool has_listener() const { return has_listener_; }
  [[nodiscard]] bool interrupted() const { return stop == hscm_stop::cancelled || stop == hscm_stop::time_limit; }

  hscm_stop stop = hscm_stop::finished;
  hscm_work work;

 private:
  const hscm_options* options_;
  const fit_inputs* inputs_;
  team peers_;
  bool has_listener_;
  hscm_progress latest_{HUGE_VAL, 0};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace hyperlz::detail
