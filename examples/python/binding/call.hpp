#pragma once

#include <nanobind/nanobind.h>

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "job.hpp"

// How Python waits for a job: without the GIL, and with an ear for Ctrl-C.
namespace hyperlz::python {

namespace nb = nanobind;

struct call_options {
  placement where;
  nb::object on_progress;  ///< None, or a callable that takes the fraction done
  bool gets_signals = false;
};

/// Work of up to this many seconds on one core is not worth a thread of its own.
inline constexpr double brief = 0.01;

void wait_for(const call_options& options, double core_seconds, std::function<void(job&)> work);

/// Returns `work(job)`. After Ctrl-C, a step that cannot stop at once is left to end by itself. So `work` must own all
/// that it uses, and touch no Python object. It is destroyed with the GIL held.
template <std::invocable<job&> Work>
auto call(const call_options& options, double core_seconds, Work work) {
  using result_type = std::invoke_result_t<Work&, job&>;
  if constexpr (std::is_void_v<result_type>) {
    wait_for(options, core_seconds, std::move(work));
  } else {
    const auto result = std::make_shared<std::optional<result_type>>();
    wait_for(options, core_seconds, [result, work = std::move(work)](job& on) mutable { result->emplace(work(on)); });
    return result_type{std::move(**result)};
  }
}

}  // namespace hyperlz::python
