#include <chrono>
#include <hyperlz/hyperlz.cuh>
#include <mutex>
#include <utility>

#include "engine/engine_on.hpp"
#include "gpu.hpp"
#include "stoppable.hpp"

namespace hyperlz::python {

struct gpu_pool {
  gpu_pool(const std::vector<int>& ids, std::size_t threads) : devices{ids, threads} {}

  gpu::device_set devices;
  std::timed_mutex turn;
};

namespace {

/// The distances that read c(YX), behind one type, so that their kernel is compiled once.
struct two_way_distance {
  distance_name name;

  __host__ __device__ double operator()(const pair_complexity& c) const {
    switch (name) {
      case distance_name::otu_d: return otu_d{}(c);
      case distance_name::otu_d_star: return otu_d_star{}(c);
      case distance_name::otu_d1: return otu_d1{}(c);
      case distance_name::otu_d1_star: return otu_d1_star{}(c);
      case distance_name::otu_d1_star2: return otu_d1_star2{}(c);
      case distance_name::cosine: return cosine{}(c);
      case distance_name::containment: return containment{}(c);
      case distance_name::divergence: return divergence{}(c);
      case distance_name::jukes_cantor: return jukes_cantor{}(c);
      case distance_name::lzd: return lzd{}(c);
      case distance_name::lzd_symmetric: break;
    }
    return lzd_symmetric{}(c);
  }
};

template <class Visit>
void with_distance(distance_name name, const Visit& visit) {
  name == distance_name::lzd ? visit(lzd{}) : visit(two_way_distance{name});
}

template <symbol Symbol>
gpu::sequences<Symbol, std::int64_t> as_sequences(const device_items& items) {
  return {std::span{static_cast<const Symbol*>(items.symbols), static_cast<std::size_t>(items.offsets.back())},
          items.offsets};
}

/// Calls `visit(rows)` or `visit(rows, columns)`.
template <class Visit>
void with_sequences(device_sides sides, const Visit& visit) {
  const auto as = [&]<class Symbol>(Symbol) {
    sides.size() == 1 ? visit(as_sequences<Symbol>(sides[0]))
                      : visit(as_sequences<Symbol>(sides[0]), as_sequences<Symbol>(sides[1]));
  };
  const std::size_t bytes = sides.front().symbol_bytes;
  bytes == 1 ? as(std::uint8_t{}) : bytes == 2 ? as(std::uint16_t{}) : as(std::uint32_t{});
}

/// A set of devices that starts nothing once `stop` is set.
class stoppable_devices : public stoppable<gpu::device_set> {
 public:
  stoppable_devices(gpu::device_set& set, const std::atomic<bool>& flag)
      : stoppable{&set, &flag}, host_{&set.host(), &flag} {}

  [[nodiscard]] std::size_t devices() const { return exec->devices(); }
  [[nodiscard]] std::size_t device_of(std::size_t lane) const { return exec->device_of(lane); }
  [[nodiscard]] const gpu::stream& queue(std::size_t lane) const { return exec->queue(lane); }
  [[nodiscard]] const stoppable<thread_pool>& host() const { return host_; }
  [[nodiscard]] std::size_t memory_limit() const { return exec->memory_limit(); }
  [[nodiscard]] std::span<std::byte> staging(std::size_t lane, std::size_t bytes) const {
    return exec->staging(lane, bytes);
  }

  template <std::invocable<std::size_t, const gpu::stream&> Task>
  void for_each_device(const Task& task) const {
    check();
    exec->for_each_device(task);
  }

 private:
  stoppable<thread_pool> host_;
};

class turn_on final : public gpu_turn {
 public:
  turn_on(std::shared_ptr<gpu_pool> pool, const std::atomic<bool>& stop)
      : pool_{std::move(pool)},
        lock_{pool_->turn, std::defer_lock},
        devices_{pool_->devices, stop},
        exec_{devices_},
        worker_{runtime::searcher_name::automatic, exec_} {
    while (!lock_.try_lock_for(std::chrono::milliseconds{50})) devices_.check();
  }

  runtime::engine& worker() override { return worker_; }

  void complexities(const device_items& items, count_t* out, const run_options& run) override {
    with_sequences({&items, 1}, [&, this](const auto& list, const auto&...) {
      deliver(complexity(exec_, list, automatic{}, run), out);
    });
  }

  void measure(device_sides sides, distance_name formula, const device_result& out, const run_options& run) override {
    std::visit(
        [&, this]<class Value>(matrix_view<Value> memory) {
          const auto fill = [&, this](const auto& chosen) {
            with_sequences(sides, [&, this](const auto&... lists) {
              distance_matrix_into(exec_, lists..., gpu::device_view<Value>{memory}, chosen, automatic{}, run);
            });
          };
          if constexpr (std::same_as<Value, count_t>) {
            fill(joint_complexity{});
          } else {
            with_distance(formula, fill);
          }
        },
        out);
  }

  void find_neighbors(device_sides sides, distance_name formula, matrix_view<double> distances, std::uint32_t* indexes,
                      const run_options& run) override {
    gpu::neighbor_table table;
    with_distance(formula, [&, this](const auto& chosen) {
      with_sequences(sides, [&, this](const auto&... lists) {
        table = nearest_neighbors(exec_, lists..., distances.columns(), chosen, automatic{}, run);
      });
    });
    deliver(table.distances, distances.data());
    deliver(table.indexes, indexes);
  }

  clustering cluster(const runtime::point_view& points, const hscm_options& options, const fit_inputs& inputs,
                     std::uint32_t* labels) override {
    const gpu::clustering fit = std::visit(
        [&, this]<class Real>(matrix_view<Real> view) {
          return hscm{options}.fit(exec_, gpu::device_view<Real>{view}, inputs);
        },
        points);
    deliver(fit.labels, labels);
    return {fit.centres.to_host(), {}, fit.objective, fit.occupied, fit.work, fit.stop};
  }

  void predict(const runtime::given_centres& centres, const runtime::point_view& points,
               std::uint32_t* labels) override {
    const gpu::device_matrix<double> copy = upload(centres.rows);
    std::visit(
        [&, this]<class Real>(matrix_view<Real> view) {
          deliver(centres.method().predict(exec_, copy.view(), gpu::device_view<Real>{view}), labels);
        },
        points);
  }

  void transform(const runtime::given_centres& centres, const runtime::point_view& points, double* distances) override {
    const gpu::device_matrix<double> copy = upload(centres.rows);
    std::visit(
        [&, this]<class Real>(matrix_view<Real> view) {
          deliver(centres.method().transform(exec_, copy.view(), gpu::device_view<Real>{view}), distances);
        },
        points);
  }

 private:
  /// The rows must be dense.
  [[nodiscard]] gpu::device_matrix<double> upload(matrix_view<const double> rows) const {
    return {exec_, std::span{rows.data(), rows.rows() * rows.columns()}, rows.columns()};
  }

  /// A result goes to memory of the caller's library, which knows the streams that will use it.
  template <class T>
  void deliver(const gpu::device_matrix<T>& values, T* out) const {
    exec_.caller().copy(out, values.data(), values.size() * sizeof(T));
    exec_.caller().wait();
  }

  std::shared_ptr<gpu_pool> pool_;
  std::unique_lock<std::timed_mutex> lock_;
  stoppable_devices devices_;
  gpu::device_ref exec_;
  runtime::engine_on<gpu::device_ref> worker_;
};

}  // namespace

int count_gpus() { return gpu::device_count(); }

std::shared_ptr<gpu_pool> open_gpus(const std::vector<int>& ids, std::size_t threads) {
  return std::make_shared<gpu_pool>(ids, threads);
}

std::unique_ptr<gpu_turn> take_turn(std::shared_ptr<gpu_pool> pool, const std::atomic<bool>& stop) {
  return std::make_unique<turn_on>(std::move(pool), stop);
}

}  // namespace hyperlz::python
