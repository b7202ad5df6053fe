// An executor of your own says how many lanes it has and runs tasks on them.

#include <future>
#include <hyperlz/hyperlz.hpp>
#include <iostream>
#include <vector>

/// Deals tasks out in turn over std::async.
struct async_executor {
  static std::size_t lanes() { return 3; }

  static void run(std::size_t count, const std::invocable<std::size_t, std::size_t> auto& task) {
    std::vector<std::future<void>> running(lanes());
    for (std::size_t lane = 0; lane < lanes(); ++lane) {
      running[lane] = std::async(std::launch::async, [&task, count, lane] {
        for (std::size_t index = lane; index < count; index += lanes()) task(index, lane);
      });
    }
    for (auto& lane : running) lane.get();
  }
};

int main() {
  const hyperlz::corpus words{"banana", "bandana", "ananas"};

  const auto counts = hyperlz::pair_counts(async_executor{}, words);

  std::cout << "c(banana + bandana) = " << counts(0, 1) << '\n';
  return counts == hyperlz::pair_counts(hyperlz::serial{}, words) ? 0 : 1;
}
