#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/lz/detail/automaton/automaton_walk.hpp>
#include <hyperlz/lz/detail/automaton/bit_set_walk.hpp>
#include <hyperlz/lz/detail/automaton/joint_walk.hpp>
#include <hyperlz/lz/detail/automaton/lag_steps.hpp>
#include <hyperlz/lz/detail/automaton/row_walk.hpp>
#include <hyperlz/lz/detail/automaton/step_writer.hpp>
#include <hyperlz/lz/detail/text/period.hpp>
#include <hyperlz/lz/searcher.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace hyperlz::detail {

/// Keeps only the steps. Each tile builds what it needs of its Xs in cache, in the way that is quickest for its size.
template <class Layout>
class host_automaton_index {
  using entry = typename Layout::entry;
  using step = typename Layout::step;
  using bit_sets = bit_set_walk<Layout>;
  using tuning = automaton_tuning;

 public:
  enum class method : std::uint8_t { by_rows, bit_sets, joint };

  /// Items of more than `longest` symbols are left out.
  host_automaton_index(const executor_ref& exec, const packed_corpus& items, std::size_t longest)
      : items_{&items},
        layout_{items.alphabet_size()},
        period_{period_of(items)},
        offsets_{group_offsets(items, longest)},
        steps_(offsets_.back()),
        parses_(items.size()),
        complexities_(items.size()),
        joints_(exec.lanes()) {
    std::vector<step_writer<Layout>> writers(exec.lanes(), step_writer{layout_});
    std::vector<lag_steps> by_lags(exec.lanes());
    exec.run(offsets_.size() - 1, [&, this](std::size_t group, std::size_t lane) {
      write_group(group, longest, writers[lane], by_lags[lane]);
    });
    std::ranges::transform(parses_, complexities_.begin(), &parse_summary::complexity);
  }

  [[nodiscard]] std::span<const count_t> complexities() const { return complexities_; }

  /// The last rows of `whole`, as far as they are best counted 32 at a time.
  [[nodiscard]] shaped_corner preferred_tiles(const tile& whole) const {
    const std::size_t columns = symbols_in(*items_, whole.columns);
    const std::size_t top = partition_index(whole.rows.begin, whole.rows.end, [&, this](std::size_t row) {
      return quickest(joint_automaton::most_xs, (*items_)[row].size(), columns) == method::by_rows;
    });
    return {{{top, whole.rows.end}, whole.columns}, tuning::joint_tiles};
  }

  void count(const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    const std::size_t columns = symbols_in(*items_, pairs.columns);
    for (std::size_t top = pairs.rows.begin; top < pairs.rows.end; top += joint_automaton::most_xs) {
      const tile part{{top, std::min(pairs.rows.end, top + joint_automaton::most_xs)}, pairs.columns};
      count_by(quickest(part.rows.size(), (*items_)[top].size(), columns), part, part_of(out, pairs, part), lane);
    }
  }

  /// For up to 32 rows.
  void count_by(method way, const tile& pairs, matrix_view<count_t> out, std::size_t lane) const {
    const auto parses = std::span{parses_}.subspan(pairs.rows.begin);
    if (way == method::bit_sets)
      return count_together(bit_sets{layout_, *items_, period_, pairs.rows, parses}, pairs, out);
    if constexpr (is_narrow) {
      if (way == method::joint) {
        call_tuned([&, this] { joints_[lane].build(*items_, pairs.rows); });
        return count_together(joint_walk{joints_[lane].tables(), layout_, *items_, pairs.rows, parses}, pairs, out);
      }
    }
    count_by_rows(pairs, out);
  }

 private:
  static constexpr bool is_narrow = std::is_same_v<Layout, narrow_layout>;
  static_assert(bit_sets::most_xs == joint_automaton::most_xs);
  static_assert(tuning::joint_tiles.row_group == bit_sets::most_xs && tuning::joint_tiles.column_group == group_size);

  /// How much longer vector work takes than with the widest registers.
  static double vector_cost() { return has_avx512() ? 1 : has_avx2() ? 1.5 : 3; }

  /// An item this long has a bit set that fits the cache, and a table that does not.
  [[nodiscard]] bool outgrows_table(std::size_t length) const {
    return bit_sets::suits(length, items_->alphabet_size(), period_) &&
           layout_.table_entries(length) * sizeof(entry) > tuning::most_host_table_bytes;
  }

  /// For a group that has `symbols` symbols in `length` places.
  [[nodiscard]] bool is_best_by_lags(std::size_t length, double symbols) const {
    if (length > lag_steps::max_length || items_->alphabet_size() > lag_steps::max_alphabet) return false;
    const auto places = static_cast<double>(length);
    return outgrows_table(length - 1) || places * tuning::by_lags(places / period_, vector_cost()) <
                                             symbols * tuning::by_rows(layout_.width, 1).build;
  }

  void write_group(std::size_t group, std::size_t longest, step_writer<Layout>& writer, lag_steps& by_lags) {
    const std::span steps{&steps_[offsets_[group]], offsets_[group + 1] - offsets_[group]};
    const std::size_t first = group * group_size;
    std::vector<packed_sequence> texts;
    double symbols = 0;
    for (std::size_t item = first; item < std::min(items_->size(), first + group_size); ++item)
      symbols += texts.emplace_back(unless_longer((*items_)[item], longest)).size();
    std::ranges::fill(steps, layout_.padding());
    if (is_best_by_lags(steps.size() / group_size, symbols))
      return by_lags.write(layout_, texts, period_, steps, &parses_[first]);
    for (std::size_t at = 0; at < texts.size(); ++at) parses_[first + at] = writer(texts[at], &steps[at]);
  }

  [[nodiscard]] method quickest(std::size_t rows, std::size_t longest, std::size_t column_symbols) const {
    const auto time = [&](bool fits, tuning::cost each) {
      return fits ? each.build * static_cast<double>(rows * longest) + each.walk * static_cast<double>(column_symbols)
                  : HUGE_VAL;
    };
    const std::size_t alphabet_size = items_->alphabet_size();
    const double width = layout_.width;
    const bool is_reused = items_->size() >= 4 * joint_automaton::most_xs * joints_.size();
    const std::array costs{
        time(!outgrows_table(longest), tuning::by_rows(width, static_cast<double>(rows))),
        time(bit_sets::suits(longest, alphabet_size, period_),
             tuning::by_bit_sets(width, static_cast<double>(bit_sets::words_for(longest, period_)), vector_cost())),
        time(is_narrow && items_->size() >= tuning::least_joint_items && longest < joint_automaton::length_mask &&
                 joint_automaton::bytes_for(rows * longest, alphabet_size) <= tuning::most_joint_bytes,
             tuning::by_joint(width, is_reused, vector_cost()))};
    return static_cast<method>(std::ranges::min_element(costs) - costs.begin());
  }

  /// Calls `visit(group, part)` for each group that `columns` reaches into.
  template <std::invocable<std::size_t, item_range> Visit>
  static void each_group(item_range columns, const Visit& visit) {
    for (std::size_t group = columns.begin / group_size; group * group_size < columns.end; ++group)
      visit(group, {std::max(columns.begin, group * group_size), std::min(columns.end, (group + 1) * group_size)});
  }

  template <class Walk>
  void count_together(Walk walk, const tile& pairs, matrix_view<count_t> out) const {
    each_group(pairs.columns, [&, this](std::size_t group, item_range ys) {
      const std::span steps{&steps_[offsets_[group]], offsets_[group + 1] - offsets_[group]};
      call_widest([&]<std::size_t Bytes>() HYPERLZ_INLINE_LAMBDA {
        walk.template run<Bytes>(steps, {ys.begin % group_size, ys.end - group * group_size});
      });
      for (std::size_t row = 0; row < out.rows(); ++row) {
        for (std::size_t y = ys.begin; y < ys.end; ++y)
          out(row, y - pairs.columns.begin) = walk.count(row, y % group_size);
      }
    });
  }

  void count_by_rows(const tile& pairs, matrix_view<count_t> out) const {
    constexpr std::size_t cached_entries = tuning::batched_table_bytes / sizeof(entry);
    const std::size_t longest = (*items_)[pairs.rows.begin].size();
    const std::size_t table_size = layout_.table_entries(longest);
    const std::size_t batch = std::clamp<std::size_t>(cached_entries / table_size, 1, out.rows());
    buffer<entry> memory(batch * table_size + Layout::scratch_entries(longest));
    std::vector<automaton_start> starts(batch);

    for (std::size_t top = 0; top < out.rows(); top += batch) {
      const std::size_t rows = std::min(batch, out.rows() - top);
      for (std::size_t row = 0; row < rows; ++row) {
        starts[row] = build_table(layout_, (*items_)[pairs.rows.begin + top + row], &memory[row * table_size],
                                  &memory[batch * table_size]);
      }
      each_group(pairs.columns, [&, this](std::size_t group, item_range ys) {
        const std::span steps{&steps_[offsets_[group]], ((*items_)[ys.begin].size() + std::size_t{1}) * group_size};
        for (std::size_t row = 0; row < rows; ++row) {
          const group_counts counts = walk_group(layout_, &memory[row * table_size], starts[row], steps);
          std::copy_n(&counts[ys.begin % group_size], ys.size(), &out(top + row, ys.begin - pairs.columns.begin));
        }
      });
    }
  }

  const packed_corpus* items_;
  Layout layout_;
  std::uint32_t period_;
  std::vector<std::size_t> offsets_;
  buffer<step> steps_;
  std::vector<parse_summary> parses_;
  std::vector<count_t> complexities_;
  mutable std::vector<joint_automaton> joints_;  ///< Each lane's memory
};

}  // namespace hyperlz::detail
