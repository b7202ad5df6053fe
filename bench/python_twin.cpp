// The C++ side of python_times.py. For each call that standard input names, it prints the seconds of one run.

#include <chrono>
#include <functional>
#include <hyperlz/hyperlz.hpp>
#include <hyperlz/io.hpp>
#include <hyperlz/learn.hpp>
#include <iostream>
#include <map>
#include <string>

int main(int argc, char** argv) {
  using namespace hyperlz;
  if (argc != 6) return 2;
  const std::filesystem::path texts_path = argv[2];
  thread_pool exec{std::stoul(argv[1])};
  const dataset texts = io::read_dataset(exec, texts_path);
  const dataset signals = io::read_dataset(exec, std::filesystem::path{argv[3]});
  const auto points = std::get<matrix<double>>(io::read_points(argv[4]).points);
  const auto bits =
      io::read_dataset(exec, std::filesystem::path{argv[5]}, {.format = io::item_format::lines}).sequences;
  std::string joined;
  for (const std::string& text : texts.sequences) joined += text;

  const measurer measure = measurer_on(exec);
  const classifier trained = classifier::fit(measure, signals);
  const embedder fitted = embedder::fit(measure, signals, {.dimensions = 16}).first;
  const hscm method{{.clusters = 50}};
  const matrix<double> centres = method.fit(exec, points.view()).centres;

  std::map<std::string, std::function<void()>> calls;
  const auto add = [&](const std::string& name, auto call) { calls[name] = call; };
  add("complexity of one", [&] { return complexity(joined); });
  add("phrase_boundaries", [&] { return phrase_boundaries(joined); });
  add("complexity of texts", [&] { return complexity(exec, texts.sequences); });
  add("complexity of bits", [&] { return complexity(exec, bits); });
  add("normalized_complexity", [&] {
    std::vector<double> values(bits.size());
    exec.run(bits.size(),
             [&](std::size_t item, std::size_t /*lane*/) { values[item] = normalized_complexity(bits[item]); });
  });
  add("symbolize", [&] { return encoded_items{exec, signals, std::array{symbolizer::fit(signals.signals)}}.size(); });
  add("pair_counts", [&] { return pair_counts(exec, texts.sequences); });
  add("distance_matrix", [&] { return distance_matrix<double>(exec, texts.sequences); });
  add("nearest_neighbors", [&] { return nearest_neighbors(exec, texts.sequences, 5); });
  add("tree", [&] {
    return io::to_newick(neighbor_joining(exec, distance_matrix<double>(exec, texts.sequences, lzd_symmetric{})),
                         texts.names);
  });
  add("read", [&] { return io::read_dataset(exec, std::filesystem::path{argv[3]}); });
  add("HSCM.fit", [&] { return method.fit(exec, points.view()); });
  add("HSCM.predict", [&] { return method.predict(exec, centres.view(), points.view()); });
  add("HSCM.transform", [&] { return method.transform(exec, centres.view(), points.view()); });
  add("HSCM.score", [&] { return method.objective(exec, centres.view(), points.view()); });
  add("LZClassifier.fit", [&] { return classifier::fit(measure, signals); });
  add("LZClassifier.predict", [&] { return trained.predict(measure, signals); });
  add("LZEmbedding.fit", [&] { return embedder::fit(measure, signals, {.dimensions = 16}); });
  add("LZEmbedding.transform", [&] { return fitted.transform(measure, signals); });

  for (std::string name; std::getline(std::cin, name);) {
    const auto start = std::chrono::steady_clock::now();
    calls.at(name)();
    std::cout << std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() << '\n' << std::flush;
  }
}
