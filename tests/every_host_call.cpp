// Uses all that a program can call from both its .cpp and its .cu files. It is compiled as each and never run.
// The learners are left out, since Eigen defines its own types differently under nvcc.

#include <hyperlz/hyperlz.hpp>
#include <hyperlz/io.hpp>
#include <hyperlz/learn/measurer_on.hpp>
#include <hyperlz/learn/neighbor_joining.hpp>

using namespace hyperlz;

template <executor Executor>
std::size_t call_all(Executor& exec, const std::filesystem::path& path) {
  const dataset items = io::read_dataset(exec, path);
  const std::vector<std::string>& texts = items.sequences;
  const matrix<double> distances = distance_matrix<double>(exec, texts, lzd_symmetric{});
  const io::output_file file{path};
  io::write_table(exec, file, distances.view(), items.names, items.names);
  io::write_arff(exec, file, distances.view(), items.names, items.labels);
  io::write_phylip(exec, file, distances.view(), items.names);
  file.write(io::to_newick(neighbor_joining(exec, distances), items.names));

  const measurer measure = measurer_on(exec);
  const encoded_items encoded{measure.host, items, fit_symbolizers(measure.host, items, default_views())};
  const hscm method{{}, bfgs{}};
  const clustering fit = method.fit(exec, distances.view());
  return complexity(exec, texts).size() + phrase_boundaries(texts.front()).size() + complexity(texts.front()) +
         pair_counts(exec, texts, scan{}).rows() + pair_counts(exec, texts, texts, automaton{}).rows() +
         nearest_neighbors(exec, texts, 1).indexes.rows() + hscm{{}}.fit(exec, distances.view()).occupied +
         method.transform(exec, fit.centres.view(), distances.view()).rows() + io::read_points(path).labels.size() +
         encoded.size();
}

template std::size_t call_all(distributed<thread_pool>& exec, const std::filesystem::path& path);
