#include "call.hpp"

#include <chrono>
#include <future>
#include <list>

namespace hyperlz::python {
namespace {

using namespace std::chrono_literals;

/// A job on a thread of its own.
struct background_job {
  background_job(const call_options& options, double core_seconds, std::function<void(job&)> given)
      : work{std::move(given)},
        state{.has_listener = !options.on_progress.is_none()},
        done{std::async(std::launch::async, [this, where = options.where, core_seconds] {
          job on{where, core_seconds, state};
          work(on);
        })} {}

  [[nodiscard]] bool ends_within(std::chrono::milliseconds time) const {
    const nb::gil_scoped_release others_may_run;
    return done.wait_for(time) == std::future_status::ready;
  }

  std::function<void(job&)> work;
  job_state state;
  std::future<void> done;
};

/// Jobs that were slow to stop, which the GIL guards. It is never destroyed, so that they do not hold up an exit.
std::list<std::unique_ptr<background_job>>& abandoned() {
  static auto& jobs = *new std::list<std::unique_ptr<background_job>>;
  return jobs;
}

void watch(const call_options& options, std::unique_ptr<background_job> running) {
  try {
    for (double shown = -1; !running->ends_within(50ms);) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error{};
      if (const double fraction = running->state.fraction;
          running->state.has_listener && fraction > shown && fraction < 1)
        options.on_progress(shown = fraction);
    }
  } catch (const nb::python_error&) {
    running->state.stop = true;
    if (!running->ends_within(300ms)) abandoned().push_back(std::move(running));
    throw;
  }
  running->done.get();
}

}  // namespace

void wait_for(const call_options& options, double core_seconds, std::function<void(job&)> work) {
  abandoned().remove_if([](const auto& old) { return old->done.wait_for(0s) == std::future_status::ready; });
  const bool has_listener = !options.on_progress.is_none();
  // A GPU may be busy with another thread's job.
  if ((core_seconds > brief || !options.where.gpus.empty()) && (options.gets_signals || has_listener)) {
    watch(options, std::make_unique<background_job>(options, core_seconds, std::move(work)));
  } else {
    const nb::gil_scoped_release others_may_run;
    job_state state;
    job on{options.where, core_seconds, state};
    work(on);
  }
  if (has_listener) options.on_progress(1.0);
}

}  // namespace hyperlz::python
