// Clusters points, and then labels a new one.

#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <iostream>
#include <vector>

int main() {
  const std::vector<float> xy{0, 0, 1, 0, 0, 1, 9, 9, 10, 9, 9, 10};
  hyperlz::thread_pool exec;

  const hyperlz::hscm optimizer{{.clusters = 2}, hyperlz::lbfgs{.history = 4}};
  const auto fit = optimizer.fit(exec, hyperlz::matrix_view{xy.data(), 6, 2});

  const std::vector<float> newcomer{8, 8};
  const auto label = optimizer.predict(exec, fit.centres.view(), hyperlz::matrix_view{newcomer.data(), 1, 2})[0];
  std::cout << "objective " << fit.objective << "; (8, 8) is in cluster " << label << '\n';
  return label == fit.labels[5] && label != fit.labels[0] ? 0 : 1;
}
