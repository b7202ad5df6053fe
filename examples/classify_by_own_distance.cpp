// A classifier takes a distance of your own as it takes a built-in one.

#include <algorithm>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <hyperlz/learn/measurer_on.hpp>
#include <iostream>

/// The share of a new item's phrases that a training item does not explain.
struct unexplained {
  double operator()(const hyperlz::pair_complexity& c) const { return (c.yx - c.y) / std::max(c.x, 1.0); }
};

int main() {
  hyperlz::dataset training;
  training.add("for (int i = 0; i < n; ++i) { total += values[i]; } return total;", "loop", "code");
  training.add("if (n == 0) { return 1; } else { return n * factorial(n - 1); }", "branch", "code");
  training.add("it was late in the evening when they came to the edge of the wood", "evening", "prose");
  training.add("she looked at the letter again and then put it away in the drawer", "letter", "prose");
  hyperlz::dataset unknown;
  unknown.add("if (i < n) { return values[n - 1]; }", "new");

  hyperlz::thread_pool exec;
  const hyperlz::measurer distances = hyperlz::measurer_on(exec);
  const auto trained =
      hyperlz::classifier::fit(distances, training, {.kind = hyperlz::classifier_kind::knn, .distance = unexplained{}});
  const auto labels = trained.predict(distances, unknown);

  std::cout << labels[0] << '\n';
  return labels[0] == "code" ? 0 : 1;
}
