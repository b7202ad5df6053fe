#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <hyperlz/cluster/detail/objective/deadline.hpp>
#include <hyperlz/cluster/options.hpp>
#include <hyperlz/exec/communicator.hpp>

namespace hyperlz::detail {

/// Tells the caller how a fit is going, and records why it stopped.
class fit_monitor {
 public:
  fit_monitor(const hscm_options& options, const fit_inputs& inputs, const communicator& peers)
      : until{options.time_limit, peers},
        inputs_{&inputs},
        peers_{peers},
        has_listener_{peers.any(static_cast<bool>(inputs.on_progress))} {}

  /// `objective` is in the caller's units. Returns false if the fit must end.
  bool report(double objective, double fraction) {
    if (interrupted()) return false;
    latest_ = {std::min(latest_.objective, objective), std::clamp(fraction, latest_.fraction, 1.0)};
    if (has_listener_ && peers_.any(inputs_->on_progress && !inputs_->on_progress(latest_))) {
      stop = hscm_stop::cancelled;
    }
    return has_time_for({});
  }

  /// Ends the fit if a step of that length would pass the time limit.
  bool has_time_for(std::chrono::duration<double> step) {
    if (!interrupted() && until.is_within(step)) stop = hscm_stop::time_limit;
    return !interrupted();
  }

  [[nodiscard]] bool has_listener() const { return has_listener_; }
  [[nodiscard]] bool interrupted() const { return stop == hscm_stop::cancelled || stop == hscm_stop::time_limit; }

  deadline until;
  hscm_stop stop = hscm_stop::finished;
  hscm_work work;

 private:
  const fit_inputs* inputs_;
  communicator peers_;
  bool has_listener_;
  hscm_progress latest_{HUGE_VAL, 0};
};

}  // namespace hyperlz::detail
