// Every call of the library's manual at two sizes, on all cores and on a GPU, with inputs that nothing was tuned on.

#include <hyperlz/io.hpp>
#include <hyperlz/learn.hpp>

#include "gpu_benchmarks.hpp"
#include "library_calls.hpp"

namespace hyperlz::bench {
namespace {

/// Noisy waves of three frequencies, in three channels of 300 instants.
dataset waves(std::size_t count) {
  random_bits random{count};
  std::normal_distribution<double> noise;
  dataset items;
  for (std::size_t item = 0; item < count; ++item) {
    series signal{300, 3};
    for (std::size_t at = 0; at < signal.values().size(); ++at)
      signal.values()[at] = std::sin(static_cast<double>(at * (3 + item % 3)) / 100) + noise(random);
    items.add(std::move(signal), std::to_string(item), std::to_string(item % 3));
  }
  return items;
}

void add_learner_calls(const std::string& where, const measurer& measure) {
  for (const auto& [kind, make, size] : {std::tuple{"_bytes", &proteins, 500U}, {"_series", &waves, 100U}}) {
    const auto fit = [=](const dataset& items) { return classifier::fit(measure, items); };
    add_call(where + "/classifier_fit" + kind, size, make, fit);
    add_call(
        where + "/classifier_predict" + kind, size, [=, load = make](std::size_t count) { return fit(load(count)); },
        [=](const classifier& trained) { return trained.predict(measure, trained.training); });
    add_call(where + "/cross_validate" + kind, size, make,
             [=](const dataset& items) { return cross_validate(measure, items, make_folds(items)); });
    add_call(where + "/embed_items" + kind, size, make,
             [=](const dataset& items) { return embed_items(measure, items, {.dimensions = 8}); });
  }
}

void add_host_calls(thread_pool& exec) {
  const auto one_item = [](std::size_t length) {
    std::string joined;
    for (const std::string& part : proteins(length / 200).sequences) joined += part;
    return joined.substr(0, length);
  };
  add_call("host/complexity", 1'000'000, one_item, [](const std::string& item) { return complexity(item); });
  add_call("host/phrase_boundaries", 1'000'000, one_item,
           [](const std::string& item) { return phrase_boundaries(item); });
  add_call("host/symbolizer", 1000, waves, [&](const dataset& items) {
    return encoded_items{executor_ref{exec}, items, std::array{symbolizer::fit(items.signals)}}.size();
  });
  const auto distances = [&](std::size_t count) { return distance_matrix<double>(exec, proteins(count).sequences); };
  add_call("host/neighbor_joining", 500, distances,
           [&](const matrix<double>& values) { return neighbor_joining(exec, values); });
}

void add_file_calls(thread_pool& exec, const std::filesystem::path& folder) {
  const auto save_table = [=, &exec](const matrix<double>& points) {
    io::output_file file{folder / "points.csv"};
    io::write_table(exec, file, points.view(), std::vector<std::string>(points.rows(), "point"),
                    std::vector<std::string>(points.columns(), "x"));
    file.commit();
    return folder / "points.csv";
  };
  const auto table = [=](std::size_t rows) { return save_table(grouped_points<double, 20>(rows)); };
  add_call("host/write_table", 20'000, grouped_points<double, 20>, save_table);
  add_call("host/read_points", 20'000, table, [](const std::filesystem::path& path) { return io::read_points(path); });
  add_call("host/read_dataset", 20'000, table,
           [&](const std::filesystem::path& path) { return io::read_dataset(exec, path, {.window = 100}); });
  add_call(
      "host/save_and_load_model", 100,
      [&](std::size_t count) { return model{classifier::fit(measurer_on(exec), waves(count)), {}}; },
      [=](const model& trained) {
        save_model(folder / "waves.model", trained);
        return load_model(folder / "waves.model");
      });
}

}  // namespace
}  // namespace hyperlz::bench

int main(int argc, char** argv) {
  using namespace hyperlz::bench;
  benchmark::Initialize(&argc, argv);
  std::string folder = std::filesystem::temp_directory_path() / "hyperlz-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) return 1;
  hyperlz::thread_pool cores;
  add_executor_calls("cores", cores);
  add_learner_calls("cores", hyperlz::measurer_on(cores));
  if (const auto on_gpu = add_gpu_calls()) add_learner_calls("gpu", *on_gpu);
  add_host_calls(cores);
  add_file_calls(cores, folder);
  run_benchmarks();
  std::filesystem::remove_all(folder);
}
