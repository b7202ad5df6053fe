#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <hyperlz/cluster/detail/anneal/annealer.hpp>
#include <hyperlz/cluster/detail/anneal/centre_steps.hpp>
#include <hyperlz/cluster/detail/anneal/host_products.hpp>
#include <hyperlz/cluster/detail/anneal/membership.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace hyperlz::detail {

/// Points in host memory, which it reads in place. A task takes a shard of them, whose size depends on the problem
/// alone.
class host_annealer final : public annealer {
 public:
  host_annealer(executor_ref exec, const point_source& points, std::span<const double> weights, std::uint32_t clusters)
      : exec_{std::move(exec)},
        source_{points, nullptr, nullptr, 1},
        weights_{weights},
        scratch_(exec_.lanes()),
        state_{clusters} {}

  double farthest_from(std::span<const double> origin) override {
    std::vector<std::uint64_t> by_lane(exec_.lanes());
    each_shard(size(), [&, this](item_range rows, std::size_t lane) {
      call_tuned([&, this] {
        std::uint64_t most = by_lane[lane];
        // As integers, squares keep their order and NaN is the greatest.
        for (std::size_t row = rows.begin; row < rows.end; ++row)
          most =
              std::max(most, same_bits<std::uint64_t>(exact_square<vector_loops>(source_.points, row, origin.data())));
        by_lane[lane] = most;
      });
    });
    return same_bits<double>(exec_.peers().most(std::ranges::max(by_lane)));
  }

  void prepare(const frame& units, double mass) override {
    const std::uint32_t clusters = state_.clusters;
    shifts_.emplace(units);
    source_ = {source_.points, shifts_->doubles.data(), shifts_->singles.data(), units.scale};
    const std::size_t values = clusters * dimensions();
    centres_.resize(values);
    terms_.resize(clusters);
    narrow_centres_.resize(clusters * padded());
    strips_.emplace(clusters, padded() / 2);
    tally_table table{nullptr, dimensions(), tally_scale(mass)};
    if (mass > 0) {
      axes_.resize(values);
      for (std::size_t at = 0; at < values; ++at) axes_[at] = first_axis_value(at);
      halves_.resize(2 * values);
      states_.resize(clusters);
      by_loss_.resize(clusters);
      tallies_.resize(clusters * table.row_size());
      if (anneal_tuning::remembers(size(), clusters)) remembered_.resize(size());
    }
    table.words = tallies_.data();
    state_ = {clusters,       dimensions(),    centres_.data(), axes_.data(), halves_.data(),
              states_.data(), by_loss_.data(), terms_.data(),   table};
  }

  void place(std::span<const float> centres) override {
    std::ranges::copy(centres, centres_.begin());
    narrow_centres(false);
  }

  void run(std::span<const pass_plan> plans) override {
    for (const pass_plan& plan : plans) {
      each_centre(
          [this](std::uint32_t centre) { std::fill_n(state_.tallies.pulls(centre, 0), state_.tallies.row_size(), 0); });
      each_shard(plan.batch.size(size()),
                 [&, this](item_range slots, std::size_t lane) { pass_over(slots, plan, scratch_[lane]); });
      exec_.peers().add_up(std::span{tallies_});
      if (plan.step == 0) continue;
      step_centres(state_, plan, [this](const auto& step) {
        each_centre([&](std::uint32_t centre) { call_tuned([&] { step(vector_loops{}, centre); }); });
      });
      narrow_centres(source_.points.row_scales != nullptr);
    }
  }

  std::vector<float> centres() override { return {centres_.begin(), centres_.end()}; }
  std::vector<cluster_state> states() override { return states_; }
  std::vector<std::int64_t> tallies() override { return {tallies_.begin(), tallies_.end()}; }

  labelling label(const matrix<double>& centres, const point_outputs& outputs) override {
    labelling result{.has_weight = std::vector<std::int64_t>(state_.clusters)};
    const std::size_t length = shard_length(size());
    std::vector<double> objectives(divide_up(size(), length));
    each_shard(size(), [&, this](item_range rows, std::size_t lane) {
      double objective = 0;
      scratch& own = scratch_[lane];
      for (std::size_t first = rows.begin; first < rows.end; first += block) {
        const std::size_t count = shortlist_block<exact_depth>({first, rows.end}, {}, own);
        call_tuned([&, this] {
          for (std::size_t row = first; row < first + count; ++row) {
            const nearest_centre best = find_nearest<vector_loops>(source_, row, own.lists[row - first],
                                                                   centres.values().data(), state_.clusters);
            objective += weight(row) * best.square;
            const std::atomic_ref flag{result.has_weight[best.centre]};
            if (weight(row) > 0 && flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
            if (outputs.nearest != nullptr) outputs.nearest[row] = best.centre;
            if (outputs.to_nearest != nullptr) outputs.to_nearest[row] = best.square;
          }
        });
      }
      objectives[rows.begin / length] = objective;
    });
    const communicator& peers = exec_.peers();
    const auto first_shard = [&](std::size_t rank) { return peers.first_of(objectives.size(), rank); };
    peers.exchange(objectives.data(), first_shard);
    exchange_outputs(peers, {.outputs = outputs},
                     [&, this](std::size_t rank) { return std::min(size(), first_shard(rank) * length); });
    peers.add_up(std::span{result.has_weight});
    result.objective = std::accumulate(objectives.begin(), objectives.end(), 0.0);
    return result;
  }

 private:
  static constexpr std::size_t block = centre_strips::block;
  static constexpr std::uint32_t no_entry = ~0U;

  struct scratch {
    buffer<float> rows;
    buffer<std::int16_t> narrow_rows;
    std::array<narrow_terms, block> terms;
    std::array<shortlist, block> lists;
    buffer<membership> members;
    /// A list of entries for each part of each cluster. An entry is a place in the membership of a point.
    buffer<std::uint32_t> first_entries;
    buffer<std::uint32_t> next_entries;
  };

  [[nodiscard]] std::size_t size() const { return source_.points.size; }
  [[nodiscard]] std::size_t dimensions() const { return source_.points.dimensions; }
  [[nodiscard]] std::size_t padded() const { return dimensions() + dimensions() % 2; }
  [[nodiscard]] double weight(std::size_t row) const { return weights_.empty() ? 1 : weights_[row]; }

  /// Long enough to repay adding to the shared tallies, and short enough to keep many cores busy.
  static std::size_t shard_length(std::size_t slots) {
    const std::size_t shards = std::clamp<std::size_t>(std::bit_floor(slots / 2048), 16, 128);
    return std::clamp<std::size_t>(divide_up(slots, shards * block), 5, 256) * block;
  }

  template <std::invocable<item_range, std::size_t> Visit>
  void each_shard(std::size_t slots, const Visit& visit) const {
    const std::size_t length = shard_length(slots);
    const item_range mine = exec_.peers().my_share(divide_up(slots, length));
    exec_.run(mine.size(), [&](std::size_t task, std::size_t lane) {
      const std::size_t first = (mine.begin + task) * length;
      visit({first, std::min(slots, first + length)}, lane);
    });
  }

  template <std::invocable<std::uint32_t> Visit>
  void each_centre(const Visit& visit) const {
    constexpr std::uint32_t run = centre_strips::width;
    exec_.run(divide_up(state_.clusters, run), [&, this](std::size_t task, std::size_t /*lane*/) {
      const auto first = static_cast<std::uint32_t>(task) * run;
      for (std::uint32_t centre = first; centre < std::min(state_.clusters, first + run); ++centre) visit(centre);
    });
  }

  void narrow_centres(bool to_sphere) {
    const narrow_centre<integer_format> step{state_, source_, narrow_centres_.data(), padded(), to_sphere};
    each_centre([&, this](std::uint32_t centre) {
      call_tuned([&] { step(vector_loops{}, centre); });
      strips_->set(centre, &narrow_centres_[centre * padded()], terms_[centre]);
    });
  }

  struct float_row {
    const float* values;
    HYPERLZ_INLINE float operator()(std::size_t at) const { return values[at]; }
  };

  [[nodiscard]] float_row row_in(const scratch& own, std::size_t place) const {
    return {&own.rows[place * dimensions()]};
  }

  /// Reads the first block of `slots` into the scratch, and returns its size.
  HYPERLZ_APART std::size_t load_block(item_range slots, point_batch batch, scratch& own) const {
    own.rows.resize(block * dimensions());
    own.narrow_rows.resize(block * padded(), 0);
    const std::size_t count = std::min(block, slots.size());
    call_tuned([&, this] {
      source_.with_reader([&, this](const auto& read) HYPERLZ_INLINE_LAMBDA {
        for (std::size_t at = 0; at < count; ++at)
          vector_loops::fill(&own.rows[at * dimensions()], dimensions(), read(batch.row(slots.begin + at)));
      });
      for (std::size_t at = 0; at < count; ++at) {
        own.terms[at] = narrow_row<vector_loops, integer_format>(row_in(own, at), dimensions(), padded(),
                                                                 &own.narrow_rows[at * padded()]);
      }
    });
    return count;
  }

  template <std::size_t Depth>
  std::size_t shortlist_block(item_range slots, point_batch batch, scratch& own) const {
    const std::size_t count = load_block(slots, batch, own);
    call_widest([&, this]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
      strips_->shortlist_points<Bytes, Depth>(own.narrow_rows.data(), own.terms.data(), {own.lists.data(), count});
    });
    return count;
  }

  void pass_over(item_range slots, const pass_plan& plan, scratch& own) {
    own.members.resize(slots.size());
    own.next_entries.resize(slots.size() * shortlist::length);
    own.first_entries.assign(std::size_t{state_.clusters} * cluster_parts, no_entry);
    membership* members =
        plan.batch.stride == 1 && !remembered_.empty() ? &remembered_[slots.begin] : own.members.data();
    for (std::size_t first = 0; first < slots.size(); first += block) {
      const item_range some{first,
                            first + shortlist_block<pass_depth>({slots.begin + first, slots.end}, plan.batch, own)};
      call_tuned([&, this] {
        for (std::size_t at = 0; at < some.size(); ++at) {
          shortlist& list = own.lists[at];
          if (!estimate_distances(list, own.terms[at], state_))
            list = measure_all<vector_loops>(row_in(own, at), state_);
          const auto its_weight = static_cast<float>(weight(plan.batch.row(slots.begin + first + at)));
          members[first + at] = share_point(list, its_weight, &members[first + at], state_, plan);
        }
        list_entries(some, plan, members, own);
      });
    }
    call_tuned([&, this] {
      // Shards start at different clusters, so that they seldom wait for a lock.
      auto centre = static_cast<std::uint32_t>(slots.begin * 0x9e3779b1U % state_.clusters);
      for (std::uint32_t turn = 0; turn < state_.clusters; ++turn) {
        tally(centre, slots.begin, plan.batch, members, own);
        centre = centre + 1 == state_.clusters ? 0 : centre + 1;
      }
    });
  }

  /// Puts the entries of the block in the scratch on the lists of their clusters.
  void list_entries(item_range points, const pass_plan& plan, const membership* members, scratch& own) const {
    std::array<std::uint32_t, block * shortlist::length> entries;  // NOLINT(*-member-init)
    std::size_t count = 0;
    for (std::size_t entry = points.begin * shortlist::length; entry < points.end * shortlist::length; ++entry) {
      entries[count] = static_cast<std::uint32_t>(entry);
      count += members[entry / shortlist::length].counts_at(entry % shortlist::length) ? 1U : 0U;
    }
    for (const std::uint32_t entry : std::span{entries}.first(count)) {
      const std::size_t point = entry / shortlist::length;
      const std::uint32_t centre = members[point].centres[entry % shortlist::length];
      std::uint32_t part = 0;
      if (plan.tracks_splits) {
        part = lies_far_out(members[point], states_[centre])
                   ? far_part
                   : side_of<vector_loops>(row_in(own, point - points.begin), state_, centre);
      }
      own.next_entries[entry] = std::exchange(own.first_entries[centre * cluster_parts + part], entry);
    }
  }

  /// Adds a shard's entries for one cluster to its tallies.
  void tally(std::uint32_t index, std::size_t first_slot, point_batch batch, const membership* members, scratch& own) {
    const tally_table table = state_.tallies;
    const float* centre = state_.centre(index);
    float* pull = own.rows.data();
    for (std::uint32_t part = 0; part < cluster_parts; ++part) {
      std::uint32_t entry = own.first_entries[index * cluster_parts + part];
      if (entry == no_entry) continue;
      std::fill_n(pull, table.dimensions, 0);
      point_sums sums{};
      source_.with_reader([&](const auto& read) HYPERLZ_INLINE_LAMBDA {
        for (; entry != no_entry; entry = own.next_entries[entry]) {
          const point_sums more = members[entry / shortlist::length].sums_at(entry % shortlist::length);
          sums = {sums.mass + more.mass, sums.owned + more.owned, sums.cost + more.cost, sums.loss + more.loss};
          vector_loops::fill(pull, table.dimensions,
                             [=, row = read(batch.row(first_slot + entry / shortlist::length))](std::size_t at)
                                 HYPERLZ_INLINE_LAMBDA { return pull[at] + more.mass * (row(at) - centre[at]); });
        }
      });
      std::int64_t* totals = table.pulls(index, part);
      const std::scoped_lock lock{locks_[index % locks_.size()].mutex};
      // AVX2 cannot convert to 64 bits at once.
      vector_loops::fill(totals, table.dimensions,
                         [=, factor = static_cast<float>(table.scale * 0x1p-30)](std::size_t at) HYPERLZ_INLINE_LAMBDA {
                           const auto high = static_cast<std::int32_t>(pull[at] * factor);
                           const auto low =
                               static_cast<std::int32_t>((pull[at] * factor - static_cast<float>(high)) * 0x1p30F);
                           return totals[at] + (std::int64_t{high} << 30) + low;
                         });
      table.encode(part, sums, [&](std::uint32_t column, std::int64_t word) { table.scalars(index)[column] += word; });
    }
  }

  struct alignas(64) cluster_lock {
    std::mutex mutex;
  };

  executor_ref exec_;
  framed_points source_;
  std::span<const double> weights_;
  std::vector<scratch> scratch_;
  std::vector<cluster_lock> locks_{256};
  std::optional<frame_shifts> shifts_;
  std::optional<centre_strips> strips_;
  buffer<std::int16_t> narrow_centres_;
  buffer<membership> remembered_;

  centre_state state_;
  buffer<float> centres_;
  buffer<float> axes_;
  buffer<float> halves_;
  std::vector<cluster_state> states_;
  std::vector<std::uint32_t> by_loss_;
  std::vector<narrow_terms> terms_;
  buffer<std::int64_t> tallies_;
};

}  // namespace hyperlz::detail
