#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <hyperlz/exec/thread_pool.hpp>
#include <memory>
#include <vector>

#include "gpu.hpp"
#include "stoppable.hpp"

namespace hyperlz::python {

/// Where a call runs.
struct placement {
  std::vector<int> gpus;      ///< None is the CPU
  bool is_automatic = false;  ///< The first GPU instead, if there is one and the job repays it
  std::size_t threads = 1;
};

/// What a job and the thread that waits for it tell each other.
struct job_state {
  std::atomic<bool> stop{false};
  std::atomic<double> fraction{0};
  bool has_listener = false;
};

/// The executors of one call. They are kept for later ones.
class job {
 public:
  job(const placement& where, double core_seconds, job_state& state);

  [[nodiscard]] runtime::engine& worker() const { return gpu_ ? gpu_->worker() : *cpu_; }
  [[nodiscard]] gpu_turn& gpu() const { return *gpu_; }
  [[nodiscard]] executor_ref host() const { return host_; }

  /// Reports progress as the part of the job from `first` to `last`.
  [[nodiscard]] run_options options(double first = 0, double last = 1) const;
  [[nodiscard]] std::function<bool(const hscm_progress&)> on_search() const;

  /// For a learner that will measure about that many pairs.
  [[nodiscard]] measurer distances(double pairs) const;

 private:
  job_state* state_;
  std::shared_ptr<thread_pool> pool_;
  stoppable<thread_pool> host_;
  std::unique_ptr<gpu_turn> gpu_;
  std::unique_ptr<runtime::engine> cpu_;
};

/// Ends the threads and frees the device memory that are kept, once no job uses them.
void release_executors();

}  // namespace hyperlz::python
