#include "session.hpp"

#include <hyperlz/core/classes.hpp>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/io/output_file.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <hyperlz/learn/measurer_on.hpp>
#include <system_error>

namespace hyperlz::cli {
namespace {

/// Overlapping windows share their samples.
std::size_t bytes_of(const dataset& items) {
  std::size_t shared = 0;
  for (std::size_t item = 1; item < items.signals.size(); ++item)
    shared += items.signals[item].overlap_with(items.signals[item - 1]) * items.signals[item].columns();
  return (total_length(items) - shared) * (items.has_series() ? sizeof(double) : 1) + 160 * items.size();
}

}  // namespace

session::session(const settings& given, paths other_outputs)
    : options{given}, pool{given.threads}, outputs_{std::move(other_outputs)} {
  outputs_.insert(outputs_.end(), {options.output, options.plot});
  std::erase_if(outputs_, [](const auto& path) { return path.empty() || io::is_stream(path); });
  if (!options.plot.empty() && detail::lower_case(options.plot.extension().string()) != ".svg")
    throw input_error{options.plot.string() + ": a plot's name must end in .svg"};
  for (std::size_t at = 0; at < outputs_.size() && options.is_root(); ++at) {
    const io::output_file trial{outputs_[at]};
    const auto is_same = [&, this](const auto& other) {
      return weakly_canonical(absolute(other)) == weakly_canonical(absolute(outputs_[at]));
    };
    if (std::ranges::count_if(outputs_, is_same) > 1)
      throw input_error{outputs_[at].string() + " is named for two results"};
  }
}

std::vector<io::source> session::list(const paths& inputs) const {
  std::vector<io::source> sources = io::list_sources(inputs);
  for (const std::filesystem::path& output : outputs_) {
    const std::string partial = output.filename().string() + ".partial";
    std::erase_if(sources, [&](const io::source& source) {
      return source.path.filename() == partial || source.path.filename() == partial + ".npy";
    });
    if (!exists(output)) continue;
    for (const io::source& source : sources) {
      std::error_code missing;
      if (source.path == "-" ? detail::is_open_as(output, STDIN_FILENO) : equivalent(source.path, output, missing))
        throw input_error{output.string() + " is one of the inputs; write the result elsewhere"};
    }
  }
  return sources;
}

dataset session::load(const paths& inputs, const io::read_options& reading, const dataset& earlier) {
  dataset items = io::read_dataset(pool, list(inputs), reading, earlier);
  if (items.size() == 0) throw input_error{inputs.front().string() + ": there are no items"};
  for (const std::string& note : items.notes) say(options, note);
  const std::string subject =
      inputs.front().string() +
      (items.has_series() ? ", which holds series" : ", which is not read as series; see --format");
  // The last, --preset, also picks a classifier.
  if (!items.has_series())
    options.refuse({symbol_options.begin(), symbol_options.end() - (options.command == "classify" ? 1 : 0)}, subject);
  if (!items.has_series()) options.refuse({"--missing"}, subject);
  if (!items.has_records) options.refuse({"--as-written"}, inputs.front().string() + ", which holds no nucleotides");
  if (options.class_column && &inputs == &options.inputs && !class_index{items.labels}.has_labels())
    options.refuse({"--class-column"}, "items without classes");
  for (std::size_t item = 0; item < items.size(); ++item) longest_ = std::max(longest_, length_of(items, item));
  reserve(bytes_of(items), "the inputs");
  return items;
}

dataset session::load_others(const paths& inputs, io::read_options reading, const dataset& earlier) {
  reading.label_file = reading.group_file = "";
  return load(inputs, reading, earlier);
}

void session::reserve(std::size_t bytes, const std::string& what) {
  if (bytes >= room()) {
    throw limit_error{what + " need " + detail::describe_bytes(static_cast<double>(input_bytes_ + bytes)) +
                      " of memory, which is more than --memory allows"};
  }
  input_bytes_ += bytes;
}

void session::reserve_symbols(const dataset& items, std::span<const symbolizer_options> views) {
  std::size_t bytes = items.kind == sequence_kind::characters ? sizeof(char32_t) * total_length(items) : 0;
  for (const symbolizer_options& view : items.has_series() ? views : views.first(0)) {
    view.check(1);
    const std::size_t instants = total_length(items) / items.signals.front().columns();
    const std::size_t values = view.scheme == symbol_scheme::learned
                                   ? instants / detail::window_shape::for_length(instants / items.size(), view).stride
                                   : total_length(items) / view.block;
    const std::size_t fixed = view.points * items.signals.front().columns() * items.size();
    bytes += sizeof(char16_t) * (view.points != 0 ? std::min(values, fixed) : values) +
             sizeof(std::u16string) * items.size();
  }
  if (options.memory == 0 && bytes > memory_budget(0, static_cast<double>(bytes))) {
    throw limit_error{"the items' symbols need " + detail::describe_bytes(static_cast<double>(bytes)) +
                      " of memory, which is more than there is"};
  }
  reserve(bytes, "the inputs and their symbols");
}

std::size_t session::room() const {
  return options.memory == 0 ? unlimited : detail::left_of(options.memory, input_bytes_);
}

std::vector<symbolizer_options> session::views(const std::vector<symbolizer_options>& usual) const {
  return !usual.empty() && !options.names_symbols() ? usual : std::vector{options.symbols};
}

engine& session::start(const std::string& what, double core_seconds, double symbol_seconds) {
  // One core indexes an item, while the others may have to wait.
  engine_ =
      choose_engine(options, std::max(core_seconds, symbol_seconds * static_cast<double>(longest_ * pool.lanes())));
  const std::string ranks = options.peers.size() > 1 ? counted(options.peers.size(), "rank") + " of " : "";
  say(options, what + "; on " + ranks +
                   (engine_->gpus() != 0 ? counted(engine_->gpus(), "GPU") : counted(engine_->lanes(), "CPU thread")));
  return *engine_;
}

run_options session::run_options_with(progress_bar& bar, std::size_t held) const {
  if (options.memory != 0 && options.memory <= input_bytes_ + held) {
    throw limit_error{"the inputs and the result need " +
                      detail::describe_bytes(static_cast<double>(input_bytes_ + held)) +
                      " of memory, which is more than --memory allows"};
  }
  if (options.memory != 0) return {bar.callback(), options.memory - input_bytes_ - held};
  const bool asks = options.local_ranks > 1 || held > (1U << 26);
  return {bar.callback(),
          asks ? std::max<std::size_t>(1, detail::left_of(memory_budget(0, HUGE_VAL), held) / options.local_ranks) : 0};
}

measurer session::distances() {
  const auto fill = [this](const sequence_list& rows, const sequence_list* columns, const any_distance& formula,
                           matrix_view<float> out) {
    progress_bar bar{options};
    engine_->measure({&rows, columns, formula, block_sink<float>{.storage = out}},
                     run_options_with(bar, out.rows() * out.columns() * sizeof(float)));
  };
  const bool is_plain =
      options.peers.size() == 1 && options.searcher == searcher_name::automatic && options.memory == 0;
  return {fill, host, is_plain ? detail::filler_alone() : nullptr};
}

void session::save(const std::filesystem::path& path, std::string_view text) const {
  if (!options.is_root()) return;
  io::output_file file{path};
  file.write(text);
  file.commit();
}

std::string describe(const dataset& items) {
  const class_index classes{items.labels};
  return counted(items.size(), "item") + ", " +
         (items.has_series() ? counted(items.signals.front().columns(), "channel")
                             : counted(total_length(items), "symbol")) +
         (classes.has_labels() ? ", " + counted(classes.size(), "class") : "");
}

}  // namespace hyperlz::cli
