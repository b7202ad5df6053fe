#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <map>
#include <new>
#include <string>
#include <vector>

#include "commands.hpp"

namespace {

using namespace hyperlz;
using namespace hyperlz::cli;

template <class Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Choice& target,
                        const std::vector<std::pair<std::string, Choice>>& choices, const std::string& help) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  const std::map<std::string, Choice> by_name{choices.begin(), choices.end()};
  return command
      .add_option_function<std::string>(
          flag, [&target, by_name](const std::string& name) { target = by_name.at(name); }, help)
      ->check(CLI::IsMember{names});
}

CLI::App& add_command(CLI::App& app, settings& options, const std::string& name, const std::string& help,
                      void (*run)(const settings&)) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&options, run] { run(options); });
  command.add_option("input", options.inputs, "Files and folders; - is standard input")->required()->type_name("PATH");
  command.add_option("-o,--output", options.output, "The result's file: .csv, .tsv or .npy (default: standard output)")
      ->type_name("FILE");
  add_choice(command, "--format", options.format,
             {{"auto", io::item_format::by_extension},
              {"bytes", io::item_format::bytes},
              {"lines", io::item_format::lines},
              {"fasta", io::item_format::fasta}},
             "How to read the inputs (default: by extension)");
  command.add_option("--device", options.device, "auto, cpu, gpu, or a list of GPUs such as 0,1")
      ->capture_default_str();
  command.add_option("--threads", options.threads, "CPU threads (default: all)")->check(CLI::Range(0, 4096));
  add_choice(command, "--searcher", options.searcher,
             {{"automatic", searcher_name::automatic},
              {"automaton", searcher_name::automaton},
              {"suffix-array", searcher_name::suffix_array},
              {"scan", searcher_name::scan}},
             "How to find phrases; all give the same result");
  command.add_flag("-q,--quiet", options.quiet, "Print only errors on standard error");
  return command;
}

void add_matrix_options(CLI::App& command, settings& options) {
  CLI::Option* distance = add_choice(command, "--distance", options.distance,
                                     {{"lzd", distance_name::lzd},
                                      {"lzd-symmetric", distance_name::lzd_symmetric},
                                      {"otu-d", distance_name::otu_d},
                                      {"otu-d-star", distance_name::otu_d_star},
                                      {"otu-d1", distance_name::otu_d1},
                                      {"otu-d1-star", distance_name::otu_d1_star},
                                      {"otu-d1-star2", distance_name::otu_d1_star2},
                                      {"cosine", distance_name::cosine}},
                                     "The formula (default: lzd)");
  CLI::Option* float32 =
      command.add_flag("--float32", options.float32, "Single precision, for half the memory and file size");
  command.add_flag("--counts", options.counts, "Write the integers c(XY) instead of distances")
      ->excludes(distance, float32);
  command.add_option("--against", options.against, "Take the columns from these inputs")->type_name("PATH");
}

int run(int argc, char** argv) {
  CLI::App app{"Exact Lempel-Ziv (1976) complexities and distances, on CPUs and GPUs.", "hyperlz"};
  app.set_version_flag("--version", HYPERLZ_VERSION);
  app.require_subcommand(1);
  settings options;
  add_command(app, options, "complexity", "Write each item's length, complexity and normalized complexity",
              run_complexity);
  add_matrix_options(add_command(app, options, "matrix", "Write the distances between all pairs of items", run_matrix),
                     options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "hyperlz: out of memory\n";
  } catch (const std::exception& failure) {
    std::cerr << "hyperlz: " << failure.what() << '\n';
  }
  return 1;
}
