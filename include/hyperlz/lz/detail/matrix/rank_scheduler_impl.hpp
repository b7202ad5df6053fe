#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/core/progress.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/lz/detail/matrix/matrix_backend.hpp>
#include <mutex>
#include <span>
#include <thread>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Shares tiles among ranks as fast as each gets through them. Lanes work from a queue and never wait for others.
/// Every few milliseconds the calling threads meet, take more tiles, and pass finished ones to the ranks that write.
class rank_scheduler {
 public:
  rank_scheduler(const executor_ref& exec, std::span<const planned_tile> tiles, const any_index& index,
                 const tile_sink& sink)
      : exec_{&exec}, peers_{exec.peers()}, tiles_{tiles}, index_{&index}, sink_{&sink} {}

  void run(progress_meter& meter) && {
    std::thread lanes{[this] {
      or_fail([&, this] { exec_->run(exec_->lanes(), [&, this](std::size_t, std::size_t lane) { serve(lane); }); });
    }};
    or_fail([&, this] {
      while (settled_ < tiles_.size()) meet(meter);
    });
    change([&, this] { is_closed_ = true; });
    lanes.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct job {
    std::size_t number = 0;
    bool is_counted = false;
    buffer<count_t> counts;
  };

  /// What a rank tells the others.
  struct report {
    std::size_t finished = 0;
    std::size_t wanted = 0;
    std::size_t unwritten = 0;
    bool writes = false;
  };

  template <std::invocable Action>
  void change(const Action& action) {
    const std::scoped_lock lock{mutex_};
    action();
    changed_.notify_all();
  }

  template <std::invocable Action>
  void or_fail(const Action& action) {
    try {
      action();
    } catch (...) {
      change([&, this] { failure_ = failure_ ? failure_ : std::current_exception(); });
    }
  }

  void serve(std::size_t lane) {
    for (std::unique_lock lock{mutex_};; lock.lock()) {
      changed_.wait(lock, [&, this] { return !queue_.empty() || is_closed_ || failure_; });
      if (queue_.empty() || failure_) return;
      job next = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      or_fail([&, this] {
        const planned_tile& planned = tiles_[next.number];
        if (!next.is_counted) index_->count(planned.pairs, planned.view(next.counts.data()), lane);
        if (*sink_) (*sink_)(planned.pairs, planned.view(next.counts.data()), lane);
        change([&, this] { (next.is_counted ? spare_ : finished_).push_back(std::move(next)); });
      });
    }
  }

  job make_job(std::size_t number, bool is_counted) {
    job made{number, is_counted, {}};
    if (const std::scoped_lock lock{mutex_}; !spare_.empty()) {
      made.counts = std::move(spare_.back().counts);
      spare_.pop_back();
    }
    made.counts.resize(tiles_[number].pairs.pairs());
    return made;
  }

  void meet(progress_meter& meter) {
    std::vector<job> finished;
    std::vector<report> reports(peers_.size());
    reports[peers_.rank()] = await_work(finished);
    peers_.exchange(reports.data(), [](std::size_t rank) { return rank; });
    take_tiles(reports);
    pass_on(reports, finished, meter);
    const std::scoped_lock lock{mutex_};
    for (job& each : finished) spare_.push_back(std::move(each));
  }

  report await_work(std::vector<job>& finished) {
    std::unique_lock lock{mutex_};
    changed_.wait_for(lock, std::chrono::milliseconds{4},
                      [&, this] { return finished_.size() == in_hand_ || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    finished.swap(finished_);
    in_hand_ -= finished.size();
    // A reserve lasts the lanes until the next meeting. It runs down toward the end, so that all finish together.
    const std::size_t reserve =
        std::min(std::max(exec_->lanes(), 2 * finished.size()), (tiles_.size() - dealt_) / (2 * peers_.size()));
    return {finished.size(), left_of(exec_->lanes() + reserve, in_hand_),
            static_cast<std::size_t>(std::ranges::count_if(queue_, &job::is_counted)), static_cast<bool>(*sink_)};
  }

  /// All ranks work out the same deal. There is none while a writer is far behind, which bounds its queue.
  void take_tiles(std::span<const report> reports) {
    if (std::ranges::max(reports, {}, &report::unwritten).unwritten > 16 * reports.size()) return;
    for (std::size_t turn = 0; turn < std::ranges::max(reports, {}, &report::wanted).wanted; ++turn) {
      for (std::size_t rank = 0; rank < reports.size() && dealt_ < tiles_.size(); ++rank) {
        if (reports[rank].wanted <= turn) continue;
        const std::size_t number = dealt_++;
        if (rank != peers_.rank()) continue;
        job next = make_job(number, false);
        ++in_hand_;
        change([&, this] { queue_.push_back(std::move(next)); });
      }
    }
  }

  void pass_on(std::span<const report> reports, std::span<job> finished, progress_meter& meter) {
    std::vector<std::size_t> starts{0};
    for (const report& each : reports) starts.push_back(starts.back() + each.finished);
    if (starts.back() == 0) return;
    std::vector<std::size_t> numbers(starts.back());
    std::ranges::transform(finished, numbers.data() + starts[peers_.rank()], &job::number);
    peers_.exchange(numbers.data(), [&](std::size_t rank) { return starts[rank]; });

    std::vector<job> received;
    std::vector<parcel> parcels;
    for (std::size_t rank = 0; rank < reports.size(); ++rank) {
      if (rank == peers_.rank()) continue;
      for (job& each : reports[rank].writes ? finished : std::span<job>{})
        parcels.push_back({std::as_writable_bytes(std::span{each.counts}), rank, true});
      for (std::size_t at = starts[rank]; at < starts[rank + 1] && *sink_; ++at) {
        received.push_back(make_job(numbers[at], true));
        parcels.push_back({std::as_writable_bytes(std::span{received.back().counts}), rank, false});
      }
    }
    peers_.transfer(parcels);
    change([&, this] {
      for (job& each : received) queue_.push_front(std::move(each));
    });
    settled_ += numbers.size();
    for (const std::size_t number : numbers) meter.advance(tiles_[number].work);
  }

  const executor_ref* exec_;
  communicator peers_;
  std::span<const planned_tile> tiles_;
  const any_index* index_;
  const tile_sink* sink_;
  std::size_t dealt_ = 0;
  std::size_t settled_ = 0;
  std::size_t in_hand_ = 0;  ///< Dealt to this rank and not yet reported

  std::mutex mutex_;  ///< For all that follows
  std::condition_variable changed_;
  std::deque<job> queue_;
  std::vector<job> finished_;
  std::vector<job> spare_;
  std::exception_ptr failure_;
  bool is_closed_ = false;
};

HYPERLZ_IMPL void deal_to_ranks(const executor_ref& exec, std::span<const planned_tile> tiles, const any_index& index,
                                const tile_sink& sink, progress_meter& meter) {
  rank_scheduler{exec, tiles, index, sink}.run(meter);
}

}  // namespace hyperlz::detail
