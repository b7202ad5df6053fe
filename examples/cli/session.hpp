#pragma once

#include <cstddef>
#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/io/sources.hpp>
#include <hyperlz/learn/encoder.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "choose_engine.hpp"
#include "engine/cost.hpp"
#include "report.hpp"

namespace hyperlz::cli {

/// What every command does: read inputs, pick an engine, and write results.
class session {
 public:
  /// Checks at once that the outputs can be written, so that a long job does not fail at its end.
  explicit session(const settings& given, paths other_outputs = {});

  /// The files of some inputs. None may be an output.
  [[nodiscard]] std::vector<io::source> list(const paths& inputs) const;

  /// Refuses a set with no items, and passes on the readers' notes. New items are read as the `earlier` ones were.
  dataset load(const paths& inputs, const io::read_options& reading, const dataset& earlier = {});

  /// The same for inputs beside the main ones, which the files of labels and groups are not for.
  dataset load_others(const paths& inputs, io::read_options reading, const dataset& earlier = {});

  /// Counts memory that is about to be taken, and refuses if `--memory` has no room for it.
  void reserve(std::size_t bytes, const std::string& what);

  /// The same for the symbols of series in some views.
  void reserve_symbols(const dataset& items, std::span<const symbolizer_options> views);

  /// What `--memory` still allows.
  [[nodiscard]] std::size_t room() const;

  /// The single view of a series that the options name, or else the `usual` ones if there are any.
  [[nodiscard]] std::vector<symbolizer_options> views(const std::vector<symbolizer_options>& usual = {}) const;

  /// Picks the engine, and says what was read and where it will run.
  /// `symbol_seconds` is what indexing takes for each symbol of an item.
  engine& start(const std::string& what, double core_seconds, double symbol_seconds = 60e-9);

  /// The memory limit less what the inputs take, and the progress bar.
  [[nodiscard]] run_options run_options_with(progress_bar& bar, std::size_t held = 0) const;

  /// For the learners, once the engine has started.
  [[nodiscard]] measurer distances();

  void print(std::string_view text) const { save("-", text); }
  void save(const std::filesystem::path& path, std::string_view text) const;

  const settings& options;
  thread_pool pool;
  const executor_ref host{pool};

 private:
  paths outputs_;
  std::size_t input_bytes_ = 0;
  std::size_t longest_ = 0;
  std::unique_ptr<engine> engine_;
};

/// Such as "756 items, 3 channels, 22 classes".
std::string describe(const dataset& items);

}  // namespace hyperlz::cli
