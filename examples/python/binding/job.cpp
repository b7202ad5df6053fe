#include "job.hpp"

#include <pthread.h>

#include <algorithm>
#include <hyperlz/learn/measurer_on.hpp>
#include <map>
#include <mutex>
#include <utility>

#include "engine/engine_on.hpp"

namespace hyperlz::python {
namespace {

template <class Key, class Executor>
class shelf {
 public:
  /// It is never destroyed, since a job may outlive the interpreter. After a fork the child takes a new one, as it has
  /// none of the old one's threads.
  static shelf& get() {
    static shelf* current = [] {
      ::pthread_atfork(nullptr, nullptr, [] { current = new shelf; });
      return new shelf;
    }();
    return *current;
  }

  template <std::invocable Make>
  std::shared_ptr<Executor> find(const Key& key, const Make& make) {
    const std::scoped_lock lock{mutex_};
    if (!kept_.contains(key)) kept_.emplace(key, make());
    return kept_.at(key);
  }

  bool has(const Key& key) {
    const std::scoped_lock lock{mutex_};
    return kept_.contains(key);
  }

  void clear() {
    const std::scoped_lock lock{mutex_};
    kept_.clear();
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Executor>> kept_;
};

using pool_shelf = shelf<std::size_t, thread_pool>;
using gpu_shelf = shelf<std::pair<std::vector<int>, std::size_t>, gpu_pool>;

std::vector<int> choose_gpus(const placement& where, double core_seconds) {
  if (!where.is_automatic) return where.gpus;
  // A GPU that has started costs a call about a hundredth of its start.
  const double worth = gpu_shelf::get().has({{0}, where.threads}) ? 100 * core_seconds : core_seconds;
  return runtime::repays_gpu(worth, where.threads) && count_gpus() != 0 ? std::vector{0} : std::vector<int>{};
}

}  // namespace

job::job(const placement& where, double core_seconds, job_state& state)
    : state_{&state},
      pool_{pool_shelf::get().find(where.threads, [&] { return std::make_shared<thread_pool>(where.threads); })},
      host_{pool_.get(), &state.stop} {
  if (const std::vector<int> ids = choose_gpus(where, core_seconds); !ids.empty()) {
    gpu_ = take_turn(gpu_shelf::get().find({ids, where.threads}, [&] { return open_gpus(ids, where.threads); }),
                     state.stop);
  } else {
    cpu_ = std::make_unique<runtime::engine_on<stoppable<thread_pool>>>(runtime::searcher_name::automatic, host_);
  }
}

run_options job::options(double first, double last) const {
  if (!state_->has_listener) return {};
  return {.on_progress = [state = state_, first, last](progress done) {
    state->fraction = first + (last - first) * done.fraction();
    return true;
  }};
}

std::function<bool(const hscm_progress&)> job::on_search() const {
  if (!state_->has_listener) return {};
  return [state = state_](const hscm_progress& done) {
    state->fraction = done.fraction;
    return !state->stop;
  };
}

measurer job::distances(double pairs) const {
  const auto fill = [this, pairs](const sequence_list& rows, const sequence_list* columns, const any_distance& formula,
                                  matrix_view<float> out) {
    const double first = state_->fraction;
    const double last = std::min(0.99, first + static_cast<double>(out.rows() * out.columns()) / pairs);
    worker().measure({&rows, columns, formula, block_sink<float>{.storage = out}}, options(first, last));
  };
  // Only `fill` tells of progress.
  return {fill, host(), state_->has_listener ? nullptr : detail::filler_alone()};
}

void release_executors() {
  pool_shelf::get().clear();
  gpu_shelf::get().clear();
}

}  // namespace hyperlz::python
