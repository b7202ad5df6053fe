#include <malloc.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <exception>
#include <hyperlz/exec/available_threads.hpp>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/output_file.hpp>
#include <hyperlz/learn/views.hpp>
#include <iostream>
#include <map>
#include <new>
#include <string>
#include <vector>

#include "commands.hpp"

namespace hyperlz::cli {
namespace {

/// `spellings` are in the order of the enumeration.
template <class Choice, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target,
                        std::span<const std::string_view> names, const std::string& help) {
  const std::vector<std::string> spellings{names.begin(), names.end()};
  const auto choose = [&target, spellings](const std::string& name) {
    target = static_cast<Choice>(std::ranges::find(spellings, name) - spellings.begin());
  };
  return command.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember{spellings});
}

template <class Target>
CLI::Option* add_count(CLI::App& command, const std::string& flag, Target& target, const std::string& help) {
  const CLI::Validator is_count{
      [](const std::string& text) {
        return text.find_first_not_of("0123456789") == std::string::npos ? "" : "must be a whole number, not " + text;
      },
      ""};
  return command.add_option_function<std::size_t>(
                    flag, [&target](std::size_t value) { target = value; }, help)
      ->check(is_count);
}

void add_running_options(CLI::App& command, settings& options) {
  const auto group = [](CLI::Option* option) { option->group("Running"); };
  group(command.add_option("--device", options.device, "auto, cpu, gpu, or a list of GPUs such as 0,1")
            ->capture_default_str());
  group(command.add_option("--threads", options.threads, "CPU threads (default: all)")->check(CLI::Range(0, 4096)));
  group(command
            .add_option("--memory", options.memory,
                        "Limit on the host and on each GPU, such as 8G (default: what is free)")
            ->transform(CLI::AsSizeValue{false}.description(""))
            ->type_name("SIZE"));
  group(command.add_option("--device-memory", options.device_memory, "Limit on each GPU alone")
            ->transform(CLI::AsSizeValue{false}.description(""))
            ->type_name("SIZE"));
  group(add_count(command, "--seed", options.seed, "For folds, landmarks, alphabets and clustering (default: 0)"));
  group(add_choice<searcher_name>(command, "--searcher", options.searcher, searcher_spellings,
                                  "How to find phrases; all give the same result"));
  group(command.add_flag("-q,--quiet", options.quiet, "Print only errors on standard error"));
}

void add_reading_options(CLI::App& command, settings& options) {
  io::read_options& reading = options.reading;
  const auto group = [](CLI::Option* option) { return option->group("Reading"); };
  group(add_choice<io::item_format>(command, "--format", reading.format, io::format_spellings,
                                    "(default: by extension)"));
  group(command.add_option("--label", reading.label, "The column of classes: a name, a number from 1, or last")
            ->type_name("COLUMN"));
  group(command
            .add_option("--labels", reading.label_file,
                        "A file with one class a line, for the items or recordings in order")
            ->type_name("FILE"));
  group(command.add_option("--field", reading.field, "The field of JSON Lines that holds the text (default: text)")
            ->type_name("NAME"));
  group(command.add_option("--columns", reading.columns, "The columns to use, such as x,y,z or 2-4")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->type_name("LIST"));
  const std::map<std::string, char> separators{
      {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"blank", ' '}, {"bar", '|'}};
  group(command
            .add_option_function<std::string>(
                "--separator",
                [&reading, separators](const std::string& name) { reading.separator = separators.at(name); },
                "(default: found from the file)")
            ->check(CLI::IsMember{separators}));
  group(add_choice<bool>(command, "--header", reading.has_header, std::array<std::string_view, 2>{"no", "yes"},
                         "Whether a table has one (default: found from the file)"));
  group(add_count(command, "--window", reading.window, "Cut recordings into items of this many instants")
            ->check(CLI::Range(1, 1 << 30)));
  group(add_count(command, "--step", reading.step, "From one window to the next (default: the window)")
            ->check(CLI::Range(1, 1 << 30)));
  group(add_choice<io::missing_rule>(command, "--missing", reading.missing, io::missing_spellings,
                                     "For missing values (default: interpolate; error for points)"));
  group(command.add_flag("--by-file", reading.fasta_by_file, "Each FASTA, FASTQ or GenBank file is one item"));
  group(add_choice<io::axis_order>(command, "--axes", reading.axes, io::axes_spellings,
                                   "The order of an array's axes, after any of items"));
}

void add_symbol_options(CLI::App& command, settings& options) {
  symbolizer_options& symbols = options.symbols;
  const auto group = [](CLI::Option* option) { return option->group("Series into symbols"); };
  CLI::Option* scheme =
      group(add_choice<symbol_scheme>(command, "--symbols", symbols.scheme, scheme_spellings, "(default: quantile)"));
  group(add_count(command, "--bins", symbols.bins, "(default: 10, or 16 if learned)"));
  group(add_count(command, "--block", symbols.block, "Take means of this many instants first"));
  group(command.add_flag_callback(
      "--differences", [&symbols] { symbols.differences = 1; }, "Take changes instead of levels"));
  group(add_count(command, "--order", symbols.order,
                  "Values in an ordinal pattern (default: 3), or in a learned window (8)"));
  group(command.add_option("--span", symbols.span, "Of a learned window, from 0 (neighbors) to 1 (a whole series)"));
  group(add_count(command, "--delay", symbols.delay, "Instants between them (default: 1)"));
  const auto use_preset = [&options](const std::string& /*name*/) {
    options.paper_preset = options.reading.keep_remainder = options.reading.join_runs = true;
    options.symbols.scheme = symbol_scheme::paper;
  };
  group(command
            .add_option_function<std::string>("--preset", use_preset, "The LZD paper's letters, windows and classifier")
            ->check(CLI::IsMember{{"paper"}})
            ->excludes(scheme));
}

/// What a symbol of a sequence is. A model has settled that, and the same for series.
void add_sequence_options(CLI::App& command, io::read_options& reading) {
  const auto group = [](CLI::Option* option) { option->group("Reading"); };
  group(command.add_flag("--both-strands", reading.both_strands,
                         "Follow nucleotides by their reverse complement (default: when items are compared)"));
  group(command.add_flag("--as-written", reading.as_written, "Keep U, N and gaps, and take one strand"));
  group(command.add_flag("--characters", reading.characters, "Count text by Unicode characters, not bytes"));
}

void refuse_unused_options(const settings& options) {
  const symbol_scheme scheme = options.symbols.scheme;
  if (scheme != symbol_scheme::ordinal) options.refuse({"--delay"}, "any symbols but ordinal");
  if (scheme != symbol_scheme::learned) options.refuse({"--span"}, "any symbols but learned");
  if (scheme != symbol_scheme::ordinal && scheme != symbol_scheme::learned)
    options.refuse({"--order"}, "any symbols but ordinal or learned");
  if (scheme == symbol_scheme::ordinal || scheme == symbol_scheme::median || scheme == symbol_scheme::mean)
    options.refuse({"--bins"}, "median, mean or ordinal symbols");
}

/// Ends as the signal would, but leaves no half-written file.
extern "C" void stop_on(int signal) {
  io::remove_drafts();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void handle_signals() {
  // Past a limit on file size, a write should fail as it does on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU}) {
    // nohup and the like ignore some on purpose.
    if (const auto before = std::signal(signal, stop_on); before != SIG_DFL)
      static_cast<void>(std::signal(signal, before));
  }
}

/// glibc keeps freed blocks of up to 32 MiB resident, which a small limit has no room for.
void return_freed_memory([[maybe_unused]] std::size_t limit) {
#ifdef M_MMAP_THRESHOLD
  if (limit != 0 && limit < (1U << 30)) ::mallopt(M_MMAP_THRESHOLD, 1 << 17);  // NOLINT(concurrency-mt-unsafe)
#endif
}

class command_line {
 public:
  explicit command_line(settings& options) : options_{options} {
    app_.set_version_flag("--version", HYPERLZ_VERSION);
    app_.require_subcommand(1);
    add_class_column(add_command("complexity", "Each item's length, complexity and normalized complexity",
                                 run_complexity, ".csv, .tsv, .npy or .arff"));
    add_matrix();
    add_neighbors();
    add_against(add_near_command("pairs", "All pairs within a distance, exactly", run_pairs));
    add_near_command("dedupe", "A representative for each item, within a distance of it", run_dedupe)
        .add_option("--kept", options_.kept,
                    "Write the representatives as they stand in the input: a file, or a new folder")
        ->type_name("PATH");
    CLI::App& tree = add_command("tree", "A neighbor-joining tree", run_tree, "Newick");
    add_distance(tree, "jukes-cantor for nucleotides that allow it, or else lzd-symmetric");
    add_plot(tree, "the tree");
    add_cluster();
    add_classify();
    add_predict();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& failure) {
      return (options_.is_root() ? app_.exit(failure) : failure.get_exit_code()) == 0 ? 0 : 2;
    }
    const CLI::App& command = *app_.get_subcommands().front();
    options_.command = command.get_name();
    for (const CLI::Option* option : command.parse_order()) options_.given.insert(option->get_name());
    refuse_unused_options(options_);
    if (options_.symbols.scheme == symbol_scheme::learned) {
      if (!options_.given.contains("--bins")) options_.symbols.bins = usual_learned_view.bins;
      if (!options_.given.contains("--order")) options_.symbols.order = usual_learned_view.order;
    }
    return_freed_memory(options_.memory);
    io::read_options& reading = options_.reading;
    reading.memory = options_.memory;
    // Counts are of the letters as they stand, unless the user asks for more.
    reading.as_written |= (action_ == run_complexity || options_.counts) && !reading.both_strands;
    if (reading.step != 0 && reading.window == 0 && action_ != run_predict) throw input_error{"--step needs --window"};
    if (options_.threads == 0 && options_.local_ranks > 1) options_.threads = available_threads(options_.local_ranks);
    options_.peers.together([&, this] { action_(options_); });
    return 0;
  }

 private:
  CLI::App& add_command(const std::string& name, const std::string& help, void (*action)(const settings&),
                        const std::string& formats) {
    CLI::App& command = *app_.add_subcommand(name, help);
    command.callback([this, action] { action_ = action; });
    command.add_option("input", options_.inputs, "Files and folders; - is standard input")
        ->required()
        ->type_name("PATH");
    command.add_option("-o,--output", options_.output, "The result's file: " + formats)->type_name("FILE");
    add_reading_options(command, options_);
    if (action != run_predict) {
      add_symbol_options(command, options_);
      add_sequence_options(command, options_.reading);
    }
    add_running_options(command, options_);
    return command;
  }

  CLI::Option* add_distance(CLI::App& command, const std::string& usual) {
    return add_choice<distance_name>(command, "--distance", options_.distance, distance_spellings,
                                     "(default: " + usual + ")");
  }

  void add_plot(CLI::App& command, const std::string& what) {
    command.add_option("--plot", options_.plot, "Draw " + what)->type_name("FILE.svg");
  }
  void add_against(CLI::App& command) {
    command.add_option("--against", options_.against, "Take the columns from these inputs")->type_name("PATH");
  }
  void add_landmarks(CLI::App& command) {
    add_count(command, "--landmarks", options_.landmarks, "Measure against only this many items, picked at random");
  }
  void add_class_column(CLI::App& command) {
    command.add_flag("--class-column", options_.class_column, "End each row of a table with its class");
  }

  void add_matrix() {
    CLI::App& command = add_command("matrix", "The distances between all pairs of items", run_matrix,
                                    ".csv, .tsv, .npy, .arff or .phy");
    CLI::Option* distance = add_distance(command, "lzd");
    CLI::Option* float32 =
        command.add_flag("--float32", options_.float32, "Single precision, for half the memory and file size");
    command.add_flag("--counts", options_.counts, "Write the integers c(XY) instead of distances")
        ->excludes(distance, float32);
    add_against(command);
    add_landmarks(command);
    add_class_column(command);
    add_plot(command, "a heat map");
  }

  void add_neighbors() {
    CLI::App& command = add_command("neighbors", "Each item's nearest others, without keeping a matrix", run_neighbors,
                                    ".csv, .tsv, or .npy of their numbers");
    add_count(command, "-k", options_.k, "How many")->required();
    add_distance(command, "lzd-symmetric");
    add_against(command);
  }

  CLI::App& add_near_command(const std::string& name, const std::string& help, void (*action)(const settings&)) {
    CLI::App& command = add_command(name, help, action, ".csv or .tsv");
    command.add_option("--within", options_.within, "The greatest distance of a near pair")
        ->required()
        ->check(CLI::NonNegativeNumber.description(""));
    add_distance(command, "lzd-symmetric");
    return command;
  }

  void add_cluster() {
    CLI::App& command = add_command("cluster", "Clusters of points or of sequences", run_cluster,
                                    "each one's cluster as .csv, .tsv or .npy");
    add_count(command, "-k", options_.k, "The number of clusters, unless a file of centers gives it");
    command.add_flag("--spherical", options_.clustering.spherical, "Cluster points by cosine similarity");
    command.add_option("--weights", options_.weights, "One number a point: a column or .npy")->type_name("FILE");
    command.add_option("--init", options_.init, "Start from these centers")->type_name("FILE");
    command.add_option("--assign-to", options_.assign_to, "Only give each point the nearest of these centers")
        ->type_name("FILE");
    command.parse_complete_callback([this] {
      if (!options_.k && options_.init.empty() && options_.assign_to.empty()) throw CLI::RequiredError{"-k"};
    });
    command.add_option("--centers", options_.centers, "Write the centers: .csv, .tsv or .npy")->type_name("FILE");
    add_choice<hscm_method>(command, "--method", options_.clustering.method, method_spellings, "(default: search)");
    add_choice<optimizer_name>(command, "--optimizer", options_.optimizer, optimizer_spellings, "(default: lbfgs)");
    command.add_option("--effort", options_.clustering.effort, "The length of the search, in proportion")
        ->capture_default_str();
    command.add_option_function<double>(
        "--time-limit", [this](double seconds) { options_.time_limit = seconds; }, "For the search, in seconds");
    add_distance(command, "lzd-symmetric");
    add_landmarks(command);
    add_plot(command, "a scatter plot");
  }

  void add_classify() {
    CLI::App& command = add_command("classify", "Train a classifier and measure its accuracy", run_classify,
                                    "the predictions as .csv or .tsv");
    CLI::Option* test = command.add_option("--test", options_.test, "Test on these inputs")->type_name("PATH");
    add_count(command, "--folds", options_.folds, "Or cross-validate (default: 10)")->excludes(test);
    CLI::Option* shuffle = command
                               .add_flag("--shuffle-folds", options_.shuffle_folds,
                                         "Mix a recording's windows over the folds, as the LZD paper did")
                               ->excludes(test);
    CLI::Option* group =
        command.add_option("--group", options_.reading.group, "The column of subjects, which folds hold out whole")
            ->type_name("COLUMN")
            ->excludes(test, shuffle);
    command
        .add_option("--groups", options_.reading.group_file,
                    "Or a file with one a line, for the items or recordings in order")
        ->type_name("FILE")
        ->excludes(test, shuffle, group);
    command.add_option("--model", options_.model, "Save the classifier, trained on all the inputs")->type_name("FILE");
    add_choice<classifier_kind>(command, "--classifier", options_.classifier, classifier_spellings,
                                "(default: ridge, or knn with -k)");
    add_count(command, "-k", options_.k, "Neighbors that vote (default: 1)");
    add_choice<vote_weight>(command, "--weights", options_.weight, vote_spellings, "Of their votes (default: equal)");
    add_scores(command);
    command.add_flag("--tfidf", options_.tfidf, "Also score the LZD paper's TF-IDF baseline");
    add_distance(command, "lzd-symmetric");
    add_landmarks(command);
    add_plot(command, "the confusion matrix");
  }

  void add_predict() {
    CLI::App& command = add_command("predict", "Label new items with a saved classifier", run_predict, ".csv or .tsv");
    command.add_option("--model", options_.model, "From classify --model")->required()->type_name("FILE");
    add_count(command, "-k", options_.k, "Nearest training items to name (default: 3)");
    add_scores(command);
    command.add_option("--distances", options_.distances, "Write the classifier's distances to its training items")
        ->type_name("FILE");
  }

  void add_scores(CLI::App& command) {
    command.add_option("--scores", options_.scores, "Write each item's probability for each class: .csv, .tsv or .npy")
        ->type_name("FILE");
  }

  settings& options_;
  CLI::App app_{"Learn from sequences by exact Lempel-Ziv (1976) distances, on CPUs and GPUs.", "hyperlz"};
  void (*action_)(const settings&) = nullptr;
};

}  // namespace

int run_command_line(int argc, char** argv, settings options) {
  handle_signals();
  const std::string speaker =
      options.is_root() ? "hyperlz: " : "hyperlz, rank " + std::to_string(options.peers.rank()) + ": ";
  try {
    return command_line{options}.run(argc, argv);
  } catch (const remote_error& failure) {
    if (options.is_root()) std::cerr << speaker + detail::printable(failure.what()) + "\n";
  } catch (const std::bad_alloc&) {
    std::cerr << speaker + "out of memory\n";
  } catch (const std::exception& failure) {
    std::cerr << speaker + detail::printable(failure.what()) + "\n";
  }
  return 1;
}

}  // namespace hyperlz::cli
